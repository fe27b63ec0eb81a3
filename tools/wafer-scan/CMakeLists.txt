add_executable(wafer-scan Main.cpp Sources.cpp)
target_compile_definitions(wafer-scan PRIVATE WAFER_VERSION="${PROJECT_VERSION}"
  WAFER_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
target_link_libraries(wafer-scan PRIVATE wafer_scan)
