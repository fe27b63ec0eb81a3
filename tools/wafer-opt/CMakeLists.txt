add_executable(wafer-opt Main.cpp)
target_link_libraries(wafer-opt PRIVATE wafer_lowering)
target_compile_definitions(wafer-opt PRIVATE WAFER_VERSION="${PROJECT_VERSION}")
