// Threads. A core whose fabric operations have all moved their wavelets is
// alone until it next deals with the fabric: nothing that it does shows before
// its own time, and nothing that others do reaches it. So once it is far ahead,
// the rest of that stretch may wait until the machine's time gets there. The
// stretches that have gathered by then run side by side, and give just what
// they would have given at once.

#include "simulator/machine/Machine.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"
#include <atomic>
#include <csignal>
#include <thread>

namespace wafer::sim {

/// Work that is done sooner does not repay starting a thread.
constexpr std::chrono::microseconds kLeastSharedWork(300);

bool Machine::mayDefer(const Pe &pe) const {
  bool isAlone = threads > 1 && isAhead(pe) && !pe.isTraced && !pe.isWatched;
  forEachBit(pe.inFlight, [&](unsigned slot) {
    isAlone &= pe.operations[slot]->isFinished();
  });
  return isAlone;
}

void Machine::defer(Pe &pe) {
  pe.datapathFree = std::max(pe.datapathFree, now);
  pe.isDeferred = true;
  deferred.push_back(&pe);
}

/// The threads take no signals, which belong to the user's program.
template <typename Work>
static std::vector<std::jthread> startThreads(unsigned count, Work work) {
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  llvm::scope_exit restore(
      [&] { pthread_sigmask(SIG_SETMASK, &usual, nullptr); });
  std::vector<std::jthread> started;
  try {
    while (started.size() < count)
      started.emplace_back(work, started.size() + 1);
  } catch (const std::system_error &) {
    // Fewer will do.
  }
  return started;
}

void Machine::runDeferred() {
  std::vector<Pe *> batch = std::exchange(deferred, {});
  std::vector<std::exception_ptr> failures(batch.size());
  std::atomic<size_t> next = 0, firstFailure = batch.size();
  auto runOne = [&](size_t thread) {
    size_t index = next++;
    if (index >= firstFailure)
      return false;
    Pe &pe = *batch[index];
    try {
      if (!overlaps[thread])
        overlaps[thread] = std::make_unique<OverlapChecker>();
      pe.overlaps = overlaps[thread].get();
      // One thread would never have got here, so this may be endless.
      while (index < firstFailure && !interpret(pe))
        if (!thread)
          showProgress(pe.clock);
    } catch (...) {
      failures[index] = std::current_exception();
      std::scoped_lock lock(sharing);
      firstFailure = std::min<size_t>(firstFailure, index);
    }
    pe.overlaps = overlaps[0].get();
    return true;
  };
  auto runAll = [&](size_t thread) {
    while (runOne(thread)) {
    }
  };

  {
    // Each PE's own time was noted when it was deferred.
    llvm::SaveAndRestore<Time> timeless(now, 0);
    auto start = std::chrono::steady_clock::now();
    std::vector<std::jthread> helpers;
    while (helpers.empty() && runOne(0)) {
      size_t done = next, left = batch.size() - done;
      if (left > 1 && (std::chrono::steady_clock::now() - start) * left / done >
                          kLeastSharedWork)
        helpers = startThreads(std::min<size_t>(threads, left) - 1, runAll);
    }
    runAll(0);
  }
  if (firstFailure < batch.size())
    std::rethrow_exception(failures[firstFailure]);
  for (Pe *pe : batch) {
    pe->isDeferred = false;
    rest(*pe);
  }
}

} // namespace wafer::sim
