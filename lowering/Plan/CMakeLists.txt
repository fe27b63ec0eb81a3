wafer_lowering_sources(Arrivals.cpp Estimate.cpp Explain.cpp Plan.cpp Schedule.cpp
  SweepCost.cpp)
