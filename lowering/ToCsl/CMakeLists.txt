wafer_lowering_sources(CslStencilToCsl.cpp Names.cpp Program.cpp View.cpp)
