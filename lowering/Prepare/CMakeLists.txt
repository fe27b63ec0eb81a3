wafer_lowering_sources(FieldAliases.cpp LocaliseCells.cpp Normalise.cpp Orient.cpp
  Serialise.cpp Statement.cpp)
