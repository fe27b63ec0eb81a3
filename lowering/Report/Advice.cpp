// What would make a kernel faster.

#include "lowering/Report/Parts.h"
#include "runtime/folder/HostScripts.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::report;

/// A smaller share of a step's cycles is not worth the reader's time.
static constexpr double worthSaying = 0.1;

std::string report::describeLine(const Line &line, StringRef ownFile) {
  return "line " + std::to_string(line.number) +
         (line.file == ownFile ? "" : " of " + line.file);
}

namespace {

class Adviser {
public:
  Adviser(const Findings &findings, StringRef ownFile)
      : findings(findings), ownFile(ownFile), step(findings.step()) {}

  Html run() {
    tryOtherOptions();
    for (const Line &line : findings.lines)
      if (line.isInStep && line.cycles.total() > worthSaying * step.total())
        addForLine(line);
    if (findings.hasLoop && step.reductions > worthSaying * step.total())
      add("Reduce less often",
          html("Reductions take {}% of the cycles, and every PE waits for "
               "them. If one only tests for convergence, put it under a "
               "condition such as <code>step % 10 == 0</code>.",
               shareOf(step.reductions)));
    // Starting an instruction takes as long as tens of cells do.
    constexpr int64_t fewCells = 100;
    double limit = std::max(step.arithmeticLimit, step.linkLimit);
    if (2 * limit < step.total() && largestBlock() < fewCells)
      add("Give it a larger grid",
          "A PE has so few cells that starting each instruction and message "
          "costs as much as the work in it. On a larger grid, each cell would "
          "cost less.");
    addForTransfers();
    return items;
  }

private:
  void add(const Html &title, const Html &text) {
    items += html("<li><b>{}</b>{}</li>", title, text);
  }

  int64_t largestBlock() const {
    int64_t words = 0;
    for (const Manifest::Field &field : findings.lowered.manifest.fields)
      words = std::max(words, field.words);
    return words;
  }

  int64_t shareOf(double cycles) const {
    return std::llround(100 * cycles / step.total());
  }

  template <typename Change>
  void tryWith(const Html &title, const Html &how, Change change) {
    LoweringOptions options = findings.options;
    change(options);
    std::optional<Findings> other = Findings::of(findings.module, options);
    if (!other || other->tileCount() > findings.tileCount())
      return;
    double before = step.total() * double(findings.tileCount());
    double after = other->step().total() * double(other->tileCount());
    if (after > (1 - worthSaying) * before)
      return;
    const Grid &grid = other->lowered.grid;
    add(title, html("{} it is planned on {} × {} PEs{}, at {} cycles in place "
                    "of {}.",
                    how, grid.width(), grid.height(),
                    findings.tileCount() > 1 && other->tileCount() == 1
                        ? " with no tiles"
                        : "",
                    grouped(after), grouped(before)));
  }

  void tryOtherOptions() {
    const LoweringOptions &given = findings.options;
    if (given.block)
      tryWith("Leave the blocks to the planner",
              html("Without <code>block</code>"),
              [](LoweringOptions &options) { options.block.reset(); });
    tryWith("Allow more PEs",
            html(given.fabric
                     ? "Without <code>fabric</code>, on a whole wafer,"
                     : "With the whole wafer, which a large <code>fabric(W, "
                       "H)</code> or a real system allows,"),
            [](LoweringOptions &options) {
              options.fabric.reset();
              options.wholeWafer = true;
            });
    if (given.exchange != "auto")
      tryWith("Leave the exchange to the planner",
              html("Without <code>--wafer-exchange</code>"),
              [](LoweringOptions &options) { options.exchange = "auto"; });
    if (!given.disabled.empty())
      tryWith("Switch the optimisations on",
              html("Without <code>--wafer-disable</code>"),
              [](LoweringOptions &options) { options.disabled.clear(); });
  }

  void addForLine(const Line &line) {
    std::string place = describeLine(line, ownFile);
    if (line.scalarLoops && !line.slowOperations.empty()) {
      Html remedies;
      for (auto [cause, remedy] :
           {std::pair("division", " If the divisor does not change, store its "
                                  "reciprocal before the loop and multiply."),
            {"fmax or fmin", " <code>-ffinite-math-only</code> lets fmax and "
                             "fmin use a vector instruction."},
            {"conditions", " A condition that does not change can become a "
                           "field of 0 and 1 to multiply by."},
            {"math functions", " A function of what does not change can be "
                               "stored in a field before the loop."},
            {"integers",
             " Whole numbers below 16 million are exact in float."}})
        if (line.slowOperations.contains(cause))
          remedies += html(remedy);
      add("Avoid the scalar loop on " + place,
          html("The line takes {}% of the cycles. The wafer has no vector "
               "instruction for {}, so it goes cell by cell.{}",
               shareOf(line.cycles.total()),
               llvm::join(line.slowOperations, ", or for "), remedies));
    }
    if (line.scalarCycles > worthSaying * step.total())
      add("Make a table for " + place,
          html("Every PE spends {}% of the cycles there on a division or a "
               "math function of one value. If that depends only on the step, "
               "fill a table before the loop, and read <code>table[t]</code>.",
               shareOf(line.scalarCycles)));
    double limit = std::max(line.cycles.arithmeticLimit, line.cycles.linkLimit);
    if (line.isChunked && !line.scalarLoops && 2 * limit < line.cycles.total())
      add("Free some memory",
          html("The buffers of {} fit only in short chunks, and each chunk "
               "starts its instructions and messages anew. Fewer fields, or a "
               "shorter last axis, would allow longer ones.",
               place));
  }

  void addForTransfers() {
    const Manifest &manifest = findings.lowered.manifest;
    double cycles = 0;
    for (const Manifest::Field &field : manifest.fields) {
      auto words = double(field.words * manifest.width * manifest.height);
      cycles +=
          (1 + field.written) *
          (cyclesPerHostCommand +
           words * cyclesPerHostWord / double(hostChannels(manifest.height)));
    }
    Html cost = html(
        "Sending the arrays to the wafer and fetching the results takes about "
        "{} cycles{}.",
        grouped(cycles),
        findings.hasLoop && step.total() > 0
            ? ", as long as " + counted(cycles / step.total(), "step")
            : "");
    if (manifest.tiling)
      add("Make the grid fit",
          html("{} That is paid at every visit of a tile, where a grid that "
               "fits pays it once.",
               cost));
    else if (findings.hasLoop)
      add("Keep runs long",
          html("{} A launch of fewer steps than that is mostly transfers.",
               cost));
    else
      add("Annotate the loop around this one",
          html("{} A pragma on the time loop pays that once.", cost));
  }

  const Findings &findings;
  StringRef ownFile;
  Breakdown step;
  Html items;
};

} // namespace

Html report::advise(const Findings &findings, StringRef ownFile) {
  return Adviser(findings, ownFile).run();
}
