wafer_unit_test(SimulatorTests
  SOURCES CostTest.cpp FabricTest.cpp FaultTest.cpp Harness.cpp HostTest.cpp
          LanguageTest.cpp LimitTest.cpp RejectionTest.cpp ThreadTest.cpp
          VectorTest.cpp
  LIBRARIES wafer_sim)
target_precompile_headers(SimulatorTests PRIVATE
  <gmock/gmock.h> <llvm/Support/Error.h>)
