wafer_lowering_sources(Tensorize.cpp)
