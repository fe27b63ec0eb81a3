cmake_minimum_required(VERSION 3.25)
project(Wafer VERSION 0.1.0 LANGUAGES NONE
  DESCRIPTION "Clang plugin that runs annotated C and C++ loops on a Cerebras wafer")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
if(NOT PROJECT_IS_TOP_LEVEL)
  include(WaferSubproject)
  return()
endif()

option(WAFER_BUILD_TESTS "Build the tests" ON)
option(WAFER_ASSERTIONS "Keep assertions in an optimised build" OFF)
set(WAFER_SIMULATOR_OPTIONS "" CACHE STRING "More compiler options for the simulator alone")

enable_language(C CXX)
include(WaferToolchain)
include(WaferTargets)

add_subdirectory(lowering)
add_subdirectory(dialects)
add_subdirectory(tools/wafer-opt)
add_subdirectory(tools/wafer-translate)

add_subdirectory(simulator)
target_compile_options(wafer_sim PRIVATE ${WAFER_SIMULATOR_OPTIONS})
add_subdirectory(runtime)
add_subdirectory(tools/wafer-sim)

add_subdirectory(frontend)
add_subdirectory(frontend/scan)
add_subdirectory(tools/wafer-scan)
add_subdirectory(tools/wafercc)

include(WaferDocs)
include(WaferInstall)

if(WAFER_BUILD_TESTS)
  add_subdirectory(test)
endif()
