// Runs a few lines of CSL on a row of PEs.

#ifndef WAFER_TEST_UNIT_SIMULATOR_HARNESS_H
#define WAFER_TEST_UNIT_SIMULATOR_HARNESS_H

#include "simulator/Device.h"
#include <gmock/gmock.h>

namespace wafer::sim::test {

using testing::ElementsAre;
using testing::HasSubstr;

/// `pe` defines `fn main() void`, and finds these declared:
///   x                  its column, at comptime
///   out, result(v)     an exported [32]f32, and a way to append to it
///   done()             unblocks the command stream, as the end of `main` does
///                      unless the text mentions `done`
///   over(array)        a mem1d_dsd of a whole array, given its address
///   c0, c1             colours 0 and 1
///   input(c, n), output(c, n), control(c)
///                      fabric DSDs on the queue numbered 2 + c and 4 + c
///   t0, t1             local task IDs
/// `layout` goes at the end of the layout block, and finds
///   route(x, c, rx, tx).
/// A `$` in either marks where an error is expected.
struct Sketch {
  std::string pe = "fn main() void {}";
  std::string layout;
  unsigned width = 1;
  Arch arch = Arch::WSE3;
  Syntax syntax = Syntax::Sdk2_10;
  /// More fields for <memcpy/get_params>.
  std::string streams;
  std::map<std::string, std::string> files;
  LoadOptions load;
  uint64_t comptimeSteps = CompileOptions().comptimeSteps;
};

struct Outcome {
  /// What the PEs gave to `result`, from west to east.
  std::vector<float> results;
  Counters counters;
};

llvm::Expected<std::shared_ptr<const Program>> compile(const Sketch &sketch);

/// Throws, which fails the test, on an error.
template <typename T>
T take(llvm::Expected<T> value) {
  if (!value)
    throw std::runtime_error(llvm::toString(value.takeError()));
  return std::move(*value);
}
void take(llvm::Error error);

std::unique_ptr<Device> load(const Sketch &sketch);
Outcome run(const Sketch &sketch);
inline std::vector<float> results(const Sketch &sketch) {
  return run(sketch).results;
}
/// Of `statements` as the body of `main`.
std::vector<float> resultsOf(const std::string &statements);

/// These pass if the error is at the `$` and contains `message`.
testing::AssertionResult isRejected(const Sketch &sketch,
                                    const std::string &message);
testing::AssertionResult faults(const Sketch &sketch,
                                const std::string &message);

/// Routes colour 0 from PE 0 to PE 1.
inline const std::string kEastward =
    "route(0, 0, RAMP, EAST); route(1, 0, WEST, RAMP);";

} // namespace wafer::sim::test

#endif
