add_executable(wafer-opt Main.cpp)
target_link_libraries(wafer-opt PRIVATE wafer_lowering)
