wafer_lowering_sources(CslStencilToCsl.cpp Messages.cpp Names.cpp Program.cpp View.cpp)
