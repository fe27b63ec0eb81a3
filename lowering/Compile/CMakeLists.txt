wafer_lowering_sources(CompileKernel.cpp Describe.cpp Fit.cpp Shuttle.cpp)
