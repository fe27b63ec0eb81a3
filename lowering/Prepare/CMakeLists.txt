wafer_lowering_sources(DeferReceivers.cpp FieldAliases.cpp
  LocaliseCells.cpp Normalise.cpp Orient.cpp
  Serialise.cpp Statement.cpp)
