# Kernel folders and manifests. The compiler shares them, and brings its own LLVM.
add_library(wafer_folder OBJECT
  folder/HostScripts.cpp
  folder/KernelFolder.cpp
  folder/Manifest.cpp
  folder/ManifestJson.cpp)
foreach(script cluster.py commands.sh kernel.py run.py tiles.py)
  wafer_embed(wafer_folder runtime/host/${script})
endforeach()

# What the compiler embeds and the launch reads; shared in the same way.
add_library(wafer_image OBJECT
  image/Arithmetic.cpp
  image/HostProgram.cpp
  image/KernelImage.cpp)

# All of the runtime, for libwafer_rt.so and the unit tests.
add_library(wafer_runtime STATIC
  ArtifactCache.cpp
  Connection.cpp
  KernelLookup.cpp
  Parcel.cpp
  Placement.cpp
  Settings.cpp
  Stats.cpp
  TiledGrid.cpp
  backends/ChildProcess.cpp
  backends/SdkBackend.cpp
  backends/SdkSession.cpp
  backends/SimBackend.cpp
  launch/Boxes.cpp
  launch/Compiler.cpp
  launch/Entry.cpp
  launch/HostMemory.cpp
  launch/KeptFields.cpp
  launch/KernelCache.cpp
  launch/Launch.cpp
  launch/Messages.cpp
  launch/Touches.cpp
  launch/Verify.cpp)
target_link_libraries(wafer_runtime
  PRIVATE wafer_folder wafer_image ${CMAKE_DL_LIBS}
  PUBLIC wafer_sim LLVMSupport)

# The cache knows the compiler by its build ID.
target_link_options(wafer_lowering PRIVATE LINKER:--build-id=sha1)

foreach(header instances.h launch.h)
  configure_file(include/wafer/${header} "${PROJECT_BINARY_DIR}/include/wafer/${header}" COPYONLY)
endforeach()

# The static LLVMSupport: the shared LLVM would slow every user's link.
file(CONFIGURE OUTPUT anchor.cpp CONTENT "")
add_library(wafer_rt SHARED "${CMAKE_CURRENT_BINARY_DIR}/anchor.cpp")
target_link_libraries(wafer_rt PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,wafer_runtime>")
target_link_options(wafer_rt PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  LINKER:--as-needed LINKER:--gc-sections LINKER:--no-undefined
  # Its kernels, threads and child processes outlive a library that is closed.
  LINKER:-z,nodelete)
set_target_properties(wafer_rt PROPERTIES
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
