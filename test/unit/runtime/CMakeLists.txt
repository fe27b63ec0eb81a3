wafer_unit_test(RuntimeTests
  SOURCES
    ArtifactCacheTest.cpp
    ChildProcessTest.cpp
    ConnectionTest.cpp
    KernelFolderTest.cpp
    KernelLookupTest.cpp
    ManifestTest.cpp
    ParcelTest.cpp
    PlacementTest.cpp
    SettingsTest.cpp
  LIBRARIES wafer_runtime)
target_precompile_headers(RuntimeTests PRIVATE
  <gmock/gmock.h> <filesystem> <llvm/Support/Error.h>)
