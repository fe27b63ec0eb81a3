add_executable(wafer-translate Main.cpp)
target_link_libraries(wafer-translate PRIVATE wafer_lowering)
target_compile_definitions(wafer-translate PRIVATE WAFER_VERSION="${PROJECT_VERSION}")
