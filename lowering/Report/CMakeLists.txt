wafer_lowering_sources(Advice.cpp Drawings.cpp Findings.cpp Html.cpp ReportFile.cpp Sections.cpp)
foreach(file kernel.html page.html style.css)
  wafer_embed(wafer_lowering lowering/Report/${file})
endforeach()
