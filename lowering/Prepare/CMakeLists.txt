wafer_lowering_sources(FieldAliases.cpp Normalise.cpp Orient.cpp
  Serialise.cpp Statement.cpp)
