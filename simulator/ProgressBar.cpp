#include "simulator/ProgressBar.h"
#include "llvm/Support/FormatVariadic.h"
#include <algorithm>
#include <atomic>
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace wafer::sim {

constexpr size_t kCells = 20, kUsualColumns = 80;
constexpr std::chrono::milliseconds kLongestGap(250), kFrame(100);
/// A bar is cleared when its work ends, so the next must follow at once.
constexpr std::chrono::milliseconds kShortestFrame(4);

static std::atomic<bool> isLineTaken = false;

static void replaceLine(const std::string &text) {
  std::string line = "\r\033[K" + text;
  [[maybe_unused]] ssize_t written =
      ::write(STDERR_FILENO, line.data(), line.size());
}

bool ProgressBar::canShow() {
  return ::isatty(STDERR_FILENO) && StringRef(std::getenv("TERM")) != "dumb";
}

thread_local ProgressBar::Streak ProgressBar::streak;

ProgressBar::ProgressBar() {
  if (created - streak.end > kLongestGap)
    streak.start = created;
  due = std::max(streak.start + kPatience, streak.drawn + kShortestFrame);
}

ProgressBar::~ProgressBar() {
  clear();
  streak.end = Clock::now();
}

void ProgressBar::draw(std::optional<double> fraction, const Twine &text) {
  Clock::time_point now = Clock::now();
  streak.drawn = now;
  due = now + kFrame;
  // A job in the background would write over the user's prompt.
  if (pid_t front = ::tcgetpgrp(STDERR_FILENO); front > 0 && front != getpgrp())
    return;
  if (!isShown && isLineTaken.exchange(true))
    return;
  isShown = true;

  std::string cells(kCells, ' '), percentage;
  if (fraction) {
    double done = std::clamp(*fraction, 0.0, 1.0);
    std::fill_n(cells.begin(), size_t(done * kCells), '#');
    percentage = formatv("{0,2}% ", int(done * 100));
  } else {
    cells[(now - streak.start) / kFrame % kCells] = '#';
  }
  std::string line = formatv(
      "[{0}] {1}{2} s  {3}", cells, percentage,
      std::chrono::floor<std::chrono::seconds>(now - streak.start).count(),
      text.str());
  // A line that wraps could not be erased.
  winsize size = {};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  replaceLine(line.substr(0, (size.ws_col ? size.ws_col : kUsualColumns) - 1));
}

void ProgressBar::clear() {
  if (!std::exchange(isShown, false))
    return;
  replaceLine("");
  isLineTaken = false;
}

} // namespace wafer::sim
