wafer_lowering_sources(Choose.cpp Prepare.cpp Subscripts.cpp Survey.cpp
  TileKernel.cpp TileLoop.cpp)
