wafer_lowering_sources(Estimate.cpp Plan.cpp Schedule.cpp)
