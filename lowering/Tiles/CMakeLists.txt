wafer_lowering_sources(Choose.cpp Prepare.cpp Survey.cpp TileKernel.cpp TileLoop.cpp)
