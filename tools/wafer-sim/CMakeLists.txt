add_executable(wafer-sim Console.cpp Main.cpp)
target_compile_definitions(wafer-sim PRIVATE WAFER_VERSION="${PROJECT_VERSION}")
target_link_libraries(wafer-sim PRIVATE wafer_sim)
target_link_options(wafer-sim PRIVATE LINKER:--as-needed)
