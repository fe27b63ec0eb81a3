add_library(wafer_sim STATIC
  CslcArguments.cpp
  Device.cpp
  Headroom.cpp
  LoadOptions.cpp
  Program.cpp
  ProgressBar.cpp
  Scalar.cpp
  VectorOps.cpp
  csl/Builtins.cpp
  csl/Calls.cpp
  csl/ColorConfigs.cpp
  csl/Compilation.cpp
  csl/DescriptorBuiltins.cpp
  csl/Emission.cpp
  csl/Expressions.cpp
  csl/FunctionBuilder.cpp
  csl/LanguageBuiltins.cpp
  csl/LayoutBuiltins.cpp
  csl/Lexer.cpp
  csl/LibraryBuiltins.cpp
  csl/Loops.cpp
  csl/MapBuiltin.cpp
  csl/Modules.cpp
  csl/Operators.cpp
  csl/ParseExpressions.cpp
  csl/ParseStatements.cpp
  csl/Places.cpp
  csl/Statements.cpp
  csl/Storage.cpp
  csl/TaskBuiltins.cpp
  csl/Type.cpp
  csl/Value.cpp
  csl/VectorBuiltins.cpp
  machine/Fabric.cpp
  machine/Host.cpp
  machine/Interpreter.cpp
  machine/Intrinsics.cpp
  machine/Machine.cpp
  machine/OperandMemory.cpp
  machine/Operands.cpp
  machine/Operations.cpp
  machine/Stalls.cpp
  machine/Threads.cpp
  machine/Trace.cpp)
target_link_libraries(wafer_sim PUBLIC LLVMSupport)
set_target_properties(wafer_sim PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# A PE rounds each scalar operation; only @fmacs is fused.
target_compile_options(wafer_sim PRIVATE -ffp-contract=off)
target_precompile_headers(wafer_sim PRIVATE
  <deque> <functional> <map> <memory> <queue> <random> <set> <unordered_map>
  <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <llvm/Support/StringSaver.h>)

# Each file under library/ is the module <name>.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS
  RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/library" library/*.csl)
set(entries)
foreach(module IN LISTS modules)
  wafer_embed(wafer_sim simulator/library/${module})
  string(REGEX REPLACE "[.]csl$" "" name "${module}")
  string(APPEND entries
    "{\"${name}\",\n#include \"simulator/library/${module}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/simulator/library/Libraries.inc"
  CONTENT "${entries}")

add_subdirectory(sdk)
