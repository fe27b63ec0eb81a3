# The dialects and every pass. The plugin and the tools link it; the runtime
# opens it only to specialise a kernel.
add_library(wafer_lowering SHARED Options.cpp Passes.cpp Pipeline.cpp)
wafer_tablegen(Passes.td Passes.h.inc "-gen-pass-decls -name=Lowering")
add_dependencies(wafer_lowering wafer-generated)
target_precompile_headers(wafer_lowering REUSE_FROM wafer-mlir-pch)
target_link_libraries(wafer_lowering PUBLIC MLIR LLVM PRIVATE wafer_folder)
target_link_options(wafer_lowering PRIVATE LINKER:--no-undefined)
# CMake takes this folder for a system one, but the loader does not search it.
target_link_options(wafer_lowering PUBLIC "LINKER:-rpath,${LLVM_LIBRARY_DIR}")

# Each stage's folder adds its own sources.
foreach(stage Raise Specialise Compile Tiles Prepare Plan Exchange Tensorize Hoist
    ToCslStencil Loops Buffers ToCsl Tasks Print Numpy Report)
  add_subdirectory(${stage})
endforeach()
