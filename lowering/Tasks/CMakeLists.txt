wafer_lowering_sources(FormTasks.cpp)
