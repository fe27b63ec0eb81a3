# Kernel folders and manifests. The compiler shares them, and brings its own LLVM.
add_library(wafer_folder OBJECT
  folder/HostScripts.cpp
  folder/KernelFolder.cpp
  folder/Manifest.cpp
  folder/ManifestJson.cpp)
foreach(script cluster.py commands.sh kernel.py run.py tiles.py)
  wafer_embed(wafer_folder runtime/host/${script})
endforeach()

# All of the runtime, for libwafer_rt.so and the unit tests.
add_library(wafer_runtime STATIC
  Connection.cpp
  KernelLookup.cpp
  Placement.cpp
  Settings.cpp
  Stats.cpp
  TiledGrid.cpp
  backends/ArtifactCache.cpp
  backends/Backend.cpp
  backends/ChildProcess.cpp
  backends/SdkBackend.cpp
  backends/SdkSession.cpp
  backends/SimBackend.cpp)
target_link_libraries(wafer_runtime
  PRIVATE wafer_folder
  PUBLIC wafer_sim LLVMSupport)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/launch/CMakeLists.txt")
  add_subdirectory(launch)
endif()

# The static LLVMSupport: the shared LLVM would slow every user's link.
file(CONFIGURE OUTPUT anchor.cpp CONTENT "")
add_library(wafer_rt SHARED "${CMAKE_CURRENT_BINARY_DIR}/anchor.cpp")
target_link_libraries(wafer_rt PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,wafer_runtime>")
target_link_options(wafer_rt PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  LINKER:--as-needed LINKER:--gc-sections LINKER:--no-undefined)
set_target_properties(wafer_rt PROPERTIES
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
