# Functions that declare the project's targets.

# An empty library whose precompiled header other targets reuse.
function(wafer_precompiled_header name header)
  set(anchor "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  file(CONFIGURE OUTPUT "${anchor}" CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${anchor}")
  target_precompile_headers(${name} PRIVATE "${header}")
endfunction()

wafer_precompiled_header(wafer-mlir-pch "${CMAKE_CURRENT_LIST_DIR}/pch/MLIR.h")

# wafer_tablegen(FILE.td OUTPUT "-gen-... flags" [OUTPUT "flags"]...)
# Outputs are included by their path from the project's root.
add_custom_target(wafer-generated)
function(wafer_tablegen source)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(outputs)
  while(ARGN)
    list(POP_FRONT ARGN name flags)
    separate_arguments(flags)
    set(output "${PROJECT_BINARY_DIR}/generated/${folder}/${name}")
    get_filename_component(directory "${output}" DIRECTORY)
    file(MAKE_DIRECTORY "${directory}")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen" ${flags} --write-if-changed
              -I "${PROJECT_SOURCE_DIR}" -I "${LLVM_INCLUDE_DIR}"
              "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${output}" -d "${output}.d"
      DEPENDS "${source}"
      DEPFILE "${output}.d"
      COMMENT "Generating ${folder}/${name}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endwhile()
  string(MAKE_C_IDENTIFIER "${folder}/${source}" target)
  add_custom_target(${target} DEPENDS ${outputs})
  add_dependencies(wafer-generated ${target})
endfunction()

# Adds sources that use MLIR to libwafer_lowering.so.
function(wafer_lowering_sources)
  target_sources(wafer_lowering PRIVATE ${ARGN})
endfunction()

# wafer_embed(TARGET FILE): `#include "FILE.inc"` then gives FILE as a string
# literal, so that text which we ship lives in real files.
function(wafer_embed target file)
  set(output "${PROJECT_BINARY_DIR}/generated/${file}.inc")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${PROJECT_SOURCE_DIR}/${file}"
            "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake"
    DEPENDS "${PROJECT_SOURCE_DIR}/${file}"
    COMMENT "Embedding ${file}"
    VERBATIM)
  string(MAKE_C_IDENTIFIER "embed/${file}" embedding)
  add_custom_target(${embedding} DEPENDS "${output}")
  add_dependencies(${target} ${embedding})
endfunction()

# wafer_unit_test(NAME SOURCES ... LIBRARIES ...): a GoogleTest program that lit
# finds and runs.
function(wafer_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock_main)
  # LLVM's folder has libc++'s cxxabi.h, which must not hide the one that
  # GoogleTest's standard library goes with.
  get_target_property(includes ${name} INCLUDE_DIRECTORIES)
  list(REMOVE_ITEM includes ${LLVM_INCLUDE_DIRS})
  set_target_properties(${name} PROPERTIES INCLUDE_DIRECTORIES "${includes}")
  target_compile_options(${name} PRIVATE "-idirafter${LLVM_INCLUDE_DIR}")
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/unit/bin")
endfunction()
