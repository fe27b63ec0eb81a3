// One line on the terminal, while something takes long.

#ifndef WAFER_SIMULATOR_PROGRESSBAR_H
#define WAFER_SIMULATOR_PROGRESSBAR_H

#include "llvm/ADT/Twine.h"
#include <chrono>
#include <optional>

namespace wafer::sim {

/// It appears after a second, and leaves nothing behind. A process shows one at
/// a time.
class ProgressBar {
public:
  /// Whether the standard error is a terminal that can show one.
  static bool canShow();

  ProgressBar() = default;
  ProgressBar(const ProgressBar &) = delete;
  ~ProgressBar() { clear(); }

  /// Whether it is time to draw again.
  bool isDue() const { return Clock::now() >= due; }
  /// Without a fraction it shows only that the work goes on.
  void draw(std::optional<double> fraction, const llvm::Twine &text);
  void clear();

private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start = Clock::now(), due = start + std::chrono::seconds(1);
  unsigned frames = 0;
  bool isShown = false;
};

} // namespace wafer::sim

#endif
