wafer_lowering_sources(DeferReceivers.cpp FieldAliases.cpp
  LocaliseCells.cpp Normalise.cpp Orient.cpp
  Precompute.cpp Reciprocals.cpp Serialise.cpp Statement.cpp
  ZeroPadding.cpp)
