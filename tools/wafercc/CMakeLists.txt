add_library(wafer_driver OBJECT Command.cpp)
target_compile_definitions(wafer_driver PRIVATE
  WAFER_HOST_TRIPLE="${LLVM_HOST_TRIPLE}")
configure_file(no-runtime.ld "${PROJECT_BINARY_DIR}/lib/wafer/no-runtime.ld" COPYONLY)

function(wafer_driver target name clang)
  add_executable(${target} Main.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  target_compile_definitions(${target} PRIVATE WAFER_DRIVER="${name}"
    WAFER_VERSION="${PROJECT_VERSION}" WAFER_CLANG="${LLVM_TOOLS_BINARY_DIR}/${clang}")
  # Clang's table of options alone, since loading the shared LLVM would slow every compile.
  target_link_libraries(${target} PRIVATE wafer_driver $<TARGET_FILE:clangOptions> LLVMOption)
  target_link_options(${target} PRIVATE LINKER:--as-needed LINKER:--gc-sections)
  add_dependencies(${target} wafer wafer_rt)
endfunction()

wafer_driver(wafercc wafercc clang)
wafer_driver(wafercxx wafercc++ clang++)

# ccache and build systems look at the driver or at libwafer.so, and not at the libraries behind
# them. So these change whenever those do.
set(stamp "${CMAKE_CURRENT_BINARY_DIR}/stamp.rsp")
add_custom_command(
  OUTPUT "${stamp}"
  COMMAND "${CMAKE_COMMAND}" "-DFRONTEND=$<TARGET_FILE:wafer_frontend>"
          "-DLOWERING=$<TARGET_FILE:wafer_lowering>" "-DOUTPUT=${stamp}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Stamp.cmake"
  DEPENDS wafer_frontend wafer_lowering Stamp.cmake
  COMMENT "Taking the plugin's digest"
  VERBATIM)
add_custom_target(wafer-stamp DEPENDS "${stamp}")
foreach(target wafer wafercc wafercxx)
  add_dependencies(${target} wafer-stamp)
  target_link_options(${target} PRIVATE "@${stamp}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${stamp}")
endforeach()
