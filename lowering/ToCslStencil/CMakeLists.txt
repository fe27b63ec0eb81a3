wafer_lowering_sources(Cells.cpp Chunk.cpp PeContext.cpp Statement.cpp
  StencilToCslStencil.cpp)
