// Bounds the time and memory that any CSL text can cost the compiler.

#ifndef WAFER_SIMULATOR_CSL_BUDGET_H
#define WAFER_SIMULATOR_CSL_BUDGET_H

#include "simulator/Diagnostic.h"

namespace wafer::sim {

/// Counts steps. One is an expression evaluated, or a few bytes built.
class Budget {
public:
  explicit Budget(uint64_t steps) : steps(steps), left(steps) {}

  /// One step, at a place that later ones are blamed on too.
  void step(const Location &location) {
    place = &location;
    spend(1);
  }
  void spend(uint64_t count) {
    if (count > left)
      refuse("comptime evaluation has not ended after " + Twine(steps) +
             " steps, the simulator's limit; look for an endless loop, or "
             "a huge array or type");
    left -= count;
  }
  void spendOnBytes(uint64_t bytes) { spend(bytes / kBytesPerStep); }

  void spendOnSearch(uint64_t names) { spend(names / kNamesPerStep); }
  /// For walking or copying that many Values.
  void spendOnParts(uint64_t parts) { spend(parts * kStepsPerPart); }
  [[noreturn]] void refuse(const Twine &message) const {
    fail(place ? *place : Location(), message);
  }

  /// A layout's work grows with its PEs, so each thing that it places earns
  /// steps back.
  void reward() { left = std::min(steps, left + kReward); }
  void refill() { left = steps; }

private:
  static constexpr uint64_t kBytesPerStep = 8, kNamesPerStep = 8,
                            kStepsPerPart = 8, kReward = 100000;

  const uint64_t steps;
  uint64_t left;
  const Location *place = nullptr;
};

} // namespace wafer::sim

#endif
