// What wafer-scan learns about loops, as plain data that outlives each AST.

#ifndef WAFER_FRONTEND_SCAN_FINDINGS_H
#define WAFER_FRONTEND_SCAN_FINDINGS_H

#include "frontend/scan/Neighbours.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <optional>
#include <set>

namespace wafer::scan {

struct Place {
  /// Absolute, and without links.
  std::string file;
  unsigned line = 0, column = 0;

  auto operator<=>(const Place &) const = default;
};

struct Message {
  Place place;
  std::string text;

  bool operator==(const Message &) const = default;
};

struct Finding {
  Place place;
  unsigned lastLine = 0;
  /// Where it starts in its file; unset inside a macro.
  std::optional<size_t> offset;
  /// Where the last token before it starts that belongs to a statement.
  size_t lastCodeBefore = 0;
  /// Of that file, as it was read.
  uint64_t fileDigest = 0;
  bool isAnnotated = false;

  /// The first error that the pragma would draw.
  std::optional<Message> obstacle;
  /// For a loop with an obstacle: whether it is written like a stencil.
  bool isNearMiss = false;

  bool needsPrecision = false;
  /// Whether it runs only while a size keeps an inner loop short.
  bool needsSmallSizes = false;
  std::vector<Message> warnings;
  Neighbours footprint;
  /// The sizes that only a launch knows.
  std::set<std::string> unknownSizes;
  /// The lines whose code it takes to the wafer, in callees too.
  std::set<Place> lines;

  /// Whether it would run, and unless `all`, whether that may pay.
  bool isCandidate(bool all) const {
    return !obstacle && !isAnnotated && (all || footprint.readsNeighbours);
  }
  /// What follows `#pragma`.
  std::string pragma() const;
};

/// By place, and so outermost first.
class Findings {
public:
  /// A loop in a template or a header is seen several times, and one pragma
  /// must suit them all.
  void add(Finding finding);
  void print(llvm::raw_ostream &out, bool all) const;

  std::map<Place, Finding> loops;
};

/// Relative to the current folder, if it lies inside.
std::string displayPath(llvm::StringRef file);
llvm::raw_ostream &operator<<(llvm::raw_ostream &out, const Place &place);

} // namespace wafer::scan

#endif
