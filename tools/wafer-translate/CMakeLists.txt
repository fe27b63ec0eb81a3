add_executable(wafer-translate Main.cpp)
target_link_libraries(wafer-translate PRIVATE wafer_lowering)
