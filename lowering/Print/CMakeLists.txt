wafer_lowering_sources(Expressions.cpp Layout.cpp Program.cpp Statements.cpp)
foreach(library halo links placement reduce shuttle stream timer tree)
  wafer_embed(wafer_lowering runtime/csl/${library}.csl)
endforeach()
