# What the compiler embeds and the launch reads; each brings its own LLVM.
add_library(wafer_image OBJECT
  ../image/Arithmetic.cpp
  ../image/HostProgram.cpp
  ../image/KernelImage.cpp)

target_sources(wafer_runtime PRIVATE
  Boxes.cpp
  Entry.cpp
  HostMemory.cpp
  KeptFields.cpp
  KernelCache.cpp
  Launch.cpp
  Messages.cpp
  Touches.cpp
  Verify.cpp)
target_link_libraries(wafer_runtime PRIVATE wafer_image ${CMAKE_DL_LIBS})

# Its kernels, threads and child processes outlive a library that is closed.
target_link_options(wafer_runtime INTERFACE LINKER:-z,nodelete)

foreach(header instances.h launch.h)
  configure_file(../include/wafer/${header}
    "${PROJECT_BINARY_DIR}/include/wafer/${header}" COPYONLY)
endforeach()
