wafer_lowering_sources(Arrivals.cpp Candidates.cpp Estimate.cpp Explain.cpp
  PlanPass.cpp Schedule.cpp Search.cpp SweepCost.cpp)
