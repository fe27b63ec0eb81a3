# Under FetchContent or add_subdirectory, wafercc is built as a project of its own. The plugin is
# loaded into Clang, so it must not take on the parent's flags, such as -stdlib=libc++ or
# -fsanitize=address, and a parent's debug build should not slow the simulator.

include(ExternalProject)
include(WaferEnable)

set(WAFER_CMAKE_ARGS "" CACHE STRING "More arguments for configuring wafercc's own build")

find_program(WAFER_NINJA NAMES ninja ninja-build)
if(NOT WAFER_NINJA)
  message(FATAL_ERROR "Building wafercc needs Ninja, which Debian has as ninja-build.")
endif()

set(tree "${PROJECT_BINARY_DIR}/tree")
ExternalProject_Add(wafer-build
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  BINARY_DIR "${tree}"
  CONFIGURE_COMMAND "${CMAKE_COMMAND}" --preset default -S "${PROJECT_SOURCE_DIR}" -B "${tree}"
                    "-DCMAKE_MAKE_PROGRAM=${WAFER_NINJA}" -DWAFER_BUILD_TESTS=OFF
                    -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= ${WAFER_CMAKE_ARGS}
  BUILD_COMMAND "${WAFER_NINJA}" wafer wafer_rt
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS "${tree}/lib/libwafer.so" "${tree}/lib/libwafer_rt.so"
  INSTALL_COMMAND ""
  USES_TERMINAL_BUILD ON)

file(MAKE_DIRECTORY "${tree}/include")
_wafer_import("${tree}")
add_dependencies(Wafer::runtime wafer-build)
add_dependencies(Wafer::plugin wafer-build)
