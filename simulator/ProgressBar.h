// One line on the terminal, while something takes long.

#ifndef WAFER_SIMULATOR_PROGRESSBAR_H
#define WAFER_SIMULATOR_PROGRESSBAR_H

#include "llvm/ADT/Twine.h"
#include <chrono>
#include <optional>

namespace wafer::sim {

/// It appears after a second, and leaves nothing behind. One that closely
/// follows another of its thread goes on with that one's time, so that many
/// short launches show it too. A process shows one at a time.
class ProgressBar {
public:
  /// Whether the standard error is a terminal that can show one.
  static bool canShow();

  ProgressBar();
  ProgressBar(const ProgressBar &) = delete;
  ~ProgressBar();

  /// Whether it is time to draw again.
  bool isDue() const { return Clock::now() >= due; }
  /// Whether it has lasted long enough to be shown by itself.
  bool isLong() const { return Clock::now() >= created + kPatience; }
  /// Without a fraction it shows only that the work goes on.
  void draw(std::optional<double> fraction, const llvm::Twine &text);
  void clear();

private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::seconds kPatience{1};

  /// What a thread's bars hand on.
  struct Streak {
    Clock::time_point start, end, drawn;
  };
  static thread_local Streak streak;

  Clock::time_point created = Clock::now(), due;
  bool isShown = false;
};

} // namespace wafer::sim

#endif
