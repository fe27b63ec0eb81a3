# Finds LLVM, Clang and MLIR, and sets the flags that every target shares.

list(APPEND CMAKE_PREFIX_PATH /usr/lib/llvm-22)
find_package(LLVM 22.1 CONFIG)
find_package(MLIR CONFIG HINTS "${LLVM_LIBRARY_DIR}/cmake/mlir")
find_package(Clang CONFIG HINTS "${LLVM_LIBRARY_DIR}/cmake/clang")
if(NOT (LLVM_FOUND AND MLIR_FOUND AND Clang_FOUND))
  message(FATAL_ERROR "wafercc needs the development files of LLVM, Clang and MLIR 22. "
    "On Debian 12, ${PROJECT_SOURCE_DIR}/scripts/build.sh installs them.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers)
if(WAFER_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

include_directories("${PROJECT_SOURCE_DIR}")
include_directories(SYSTEM "${PROJECT_BINARY_DIR}/generated"
                    ${LLVM_INCLUDE_DIRS})

find_program(WAFER_CCACHE ccache)
if(WAFER_CCACHE)
  # ccache takes precompiled headers only with this sloppiness and no timestamp.
  set(CMAKE_CXX_COMPILER_LAUNCHER env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      "${WAFER_CCACHE}")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  endif()
endif()
