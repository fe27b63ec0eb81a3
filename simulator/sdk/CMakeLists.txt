# Stand-ins for the Cerebras SDK, in a folder of their own that is on nobody's PATH.
set(sdk "${PROJECT_BINARY_DIR}/sdk")

add_library(wafer_sim_artifact OBJECT Artifact.cpp)
target_link_libraries(wafer_sim_artifact PUBLIC wafer_sim LLVMSupport)

add_executable(cslc Cslc.cpp)
target_compile_definitions(cslc PRIVATE WAFER_VERSION="${PROJECT_VERSION}")
target_link_libraries(cslc PRIVATE wafer_sim_artifact)
target_link_options(cslc PRIVATE LINKER:--as-needed)
set_target_properties(cslc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${sdk}/bin")

add_library(wafer_sim_c SHARED CInterface.cpp)
target_link_libraries(wafer_sim_c PRIVATE wafer_sim_artifact)
target_link_options(wafer_sim_c PRIVATE LINKER:--as-needed LINKER:--no-undefined
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(wafer_sim_c PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${sdk}/lib")

# Debian's first, since another on PATH may lack numpy.
find_program(WAFER_PYTHON python3 HINTS /usr/bin REQUIRED)
configure_file(cs_python.in "${sdk}/bin/cs_python" @ONLY)

file(GLOB_RECURSE modules CONFIGURE_DEPENDS
     RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" python/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} "${sdk}/${module}" COPYONLY)
endforeach()
