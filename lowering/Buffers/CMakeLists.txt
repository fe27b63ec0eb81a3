wafer_lowering_sources(PadBanks.cpp ShareBuffers.cpp)
