wafer_lowering_sources(ApplyToTiledLoop.cpp Rotation.cpp TiledLoopToScf.cpp
  UnrollRotations.cpp)
