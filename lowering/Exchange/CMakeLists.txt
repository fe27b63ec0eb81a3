wafer_lowering_sources(ExpandExchanges.cpp Footprint.cpp Halo.cpp
  InsertExchanges.cpp Relay.cpp)
