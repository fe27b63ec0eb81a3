// Guesses how far a launch has come, from one PE's comparisons.

#ifndef WAFER_SIMULATOR_MACHINE_LOOPWATCH_H
#define WAFER_SIMULATOR_MACHINE_LOOPWATCH_H

#include "simulator/Bytecode.h"
#include "llvm/ADT/MapVector.h"

namespace wafer::sim {

/// The outermost loop, even one that is cut into tasks, is the first
/// `counter < bound` whose counter has risen and never fallen or arrived.
class LoopWatch {
public:
  void see(const Instruction &less, int64_t counter, int64_t bound) {
    Test &test =
        tests.try_emplace(&less, Test{counter, counter, bound}).first->second;
    test.isOver |=
        counter < test.counter || counter >= bound || bound != test.bound;
    test.counter = counter;
  }

  std::optional<double> fractionDone() const {
    for (const auto &[less, test] : tests)
      if (!test.isOver && test.counter > test.first)
        return (double(test.counter) - test.first) /
               (double(test.bound) - test.first);
    return std::nullopt;
  }

private:
  struct Test {
    int64_t first, counter, bound;
    bool isOver = false;
  };

  llvm::MapVector<const Instruction *, Test> tests;
};

} // namespace wafer::sim

#endif
