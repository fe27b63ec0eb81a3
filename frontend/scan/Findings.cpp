#include "frontend/scan/Findings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace wafer::scan {

std::string Finding::pragma() const {
  return needsPrecision ? "wafer stencil precision(f32)" : "wafer stencil";
}

std::string displayPath(StringRef file) {
  SmallString<128> here;
  if (!sys::fs::real_path(".", here))
    file.consume_front((here + "/").str());
  return file.str();
}

raw_ostream &operator<<(raw_ostream &out, const Place &place) {
  return out << displayPath(place.file) << ':' << place.line << ':'
             << place.column;
}

void Findings::add(Finding finding) {
  auto [position, isNew] = loops.try_emplace(finding.place, finding);
  Finding &known = position->second;
  if (isNew || known.obstacle)
    return;
  if (finding.obstacle) {
    known.obstacle = std::move(finding.obstacle);
    known.isNearMiss = !known.isAnnotated && known.footprint.readsNeighbours;
  }
  known.needsPrecision |= finding.needsPrecision;
  known.needsSmallSizes |= finding.needsSmallSizes;
}

static void printFinding(raw_ostream &out, const Finding &finding) {
  out << finding.place << ": ";
  if (finding.obstacle) {
    out << (finding.isAnnotated  ? "annotated, but refused"
            : finding.isNearMiss ? "near miss"
                                 : "refused")
        << "\n  " << finding.obstacle->place << ": " << finding.obstacle->text
        << '\n';
    return;
  }
  if (finding.isAnnotated)
    out << "annotated already\n";
  else
    out << "runs with #pragma " << finding.pragma()
        << (finding.needsSmallSizes
                ? ", but only while its sizes keep an inner loop short"
                : "")
        << '\n';
  out << (finding.needsSmallSizes ? "  footprint, at guessed sizes: "
                                  : "  footprint: ")
      << finding.footprint.describe() << '\n';
  if (!finding.unknownSizes.empty())
    out << "  sizes, known at the launch: " << join(finding.unknownSizes, ", ")
        << '\n';
  for (const Message &warning : finding.warnings)
    out << "  " << warning.place << ": warning: " << warning.text << '\n';
}

void Findings::print(raw_ostream &out, bool all) const {
  unsigned running = 0, annotated = 0, missed = 0, unlisted = 0;
  for (const Finding &finding : make_second_range(loops)) {
    running += finding.isCandidate(all);
    annotated += finding.isAnnotated;
    missed += finding.isNearMiss;
    if (all || finding.isCandidate(all) || finding.isAnnotated ||
        finding.isNearMiss)
      printFinding(out, finding);
    else
      ++unlisted;
  }
  out << running << (running == 1 ? " loop" : " loops")
      << " would run on the wafer, " << missed
      << (missed == 1 ? " near miss" : " near misses");
  if (annotated)
    out << ", " << annotated << " annotated already";
  if (unlisted)
    out << "; --all lists " << unlisted << " more";
  out << '\n';
}

} // namespace wafer::scan
