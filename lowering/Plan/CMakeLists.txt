wafer_lowering_sources(Arrivals.cpp Estimate.cpp Plan.cpp Schedule.cpp
  SweepCost.cpp)
