add_library(wafer_frontend MODULE
  Kernel.cpp
  Plugin.cpp
  emit/HostSource.cpp
  emit/Instances.cpp
  emit/Owners.cpp
  emit/Report.cpp
  emit/SourceEditor.cpp
  emit/Splice.cpp
  host/Clock.cpp
  host/HostStatements.cpp
  host/IdleArrays.cpp
  host/Levels.cpp
  host/Mirror.cpp
  host/Partition.cpp
  host/Survey.cpp
  host/SurveyCalls.cpp
  host/Swaps.cpp
  host/Touches.cpp
  import/Addresses.cpp
  import/Branches.cpp
  import/Calls.cpp
  import/Containers.cpp
  import/CountedLoops.cpp
  import/EarlyRaise.cpp
  import/Expressions.cpp
  import/Import.cpp
  import/Importer.cpp
  import/Library.cpp
  import/Loops.cpp
  import/Memory.cpp
  import/Objects.cpp
  import/Operators.cpp
  import/Phases.cpp
  import/RunAhead.cpp
  import/ScalarBuilder.cpp
  import/Statements.cpp
  import/Types.cpp
  import/Windows.cpp
  source/Clauses.cpp
  source/Liveness.cpp
  source/Markers.cpp
  source/Region.cpp
  source/Sites.cpp)
target_precompile_headers(wafer_frontend PRIVATE "${PROJECT_SOURCE_DIR}/cmake/pch/Clang.h")
target_link_libraries(wafer_frontend PRIVATE wafer_lowering clang-cpp)
target_link_options(wafer_frontend PRIVATE LINKER:--no-undefined)

# What Clang loads. It checks Clang's version, and only then opens the rest.
add_library(wafer MODULE Loader.cpp)
target_link_libraries(wafer PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(wafer wafer_frontend)
