add_library(wafer_frontend MODULE
  Clauses.cpp
  HostStatements.cpp
  Kernel.cpp
  Markers.cpp
  Partition.cpp
  Plugin.cpp
  Region.cpp
  Report.cpp
  Sites.cpp
  Sizes.cpp
  Splice.cpp
  emit/HostSource.cpp
  emit/Instances.cpp
  emit/SourceEditor.cpp
  import/Addresses.cpp
  import/Branches.cpp
  import/Calls.cpp
  import/Clock.cpp
  import/Containers.cpp
  import/CountedLoops.cpp
  import/Expressions.cpp
  import/Import.cpp
  import/Library.cpp
  import/Loops.cpp
  import/Memory.cpp
  import/Objects.cpp
  import/Operators.cpp
  import/RunAhead.cpp
  import/ScalarBuilder.cpp
  import/Statements.cpp
  import/Survey.cpp
  import/SurveyCalls.cpp
  import/Swaps.cpp
  import/Touches.cpp
  import/Types.cpp)
target_precompile_headers(wafer_frontend PRIVATE "${PROJECT_SOURCE_DIR}/cmake/pch/Clang.h")
target_link_libraries(wafer_frontend PRIVATE wafer_lowering clang-cpp)
target_link_options(wafer_frontend PRIVATE LINKER:--no-undefined)

# What Clang loads. It checks Clang's version, and only then opens the rest.
add_library(wafer MODULE Loader.cpp)
target_link_libraries(wafer PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(wafer wafer_frontend)
