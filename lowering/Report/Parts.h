// The parts of the page.

#ifndef WAFER_LOWERING_REPORT_PARTS_H
#define WAFER_LOWERING_REPORT_PARTS_H

#include "lowering/Report/Findings.h"
#include "lowering/Report/Html.h"
#include "lowering/Report/Report.h"

namespace wafer::report {

/// A figure for each field that the costliest sweeps read at an offset.
Html drawFootprints(const Findings &findings);
/// A corner of the rectangle of PEs, with its blocks and routes.
Html drawFabric(const Findings &findings);
/// The rectangle of PEs on the whole wafer.
Html drawWafer(const Findings &findings);

/// "1st" for the user's axis 0. Their loops may call any axis x.
inline llvm::StringRef ordinalOf(int64_t axis) {
  return std::array{"1st", "2nd", "3rd"}[axis];
}

/// List items. Some come from planning the kernel again with other options.
Html advise(const Findings &findings, llvm::StringRef ownFile);

/// "line 7", with its file unless that is `ownFile`.
std::string describeLine(const Line &line, llvm::StringRef ownFile);

/// `id` is unique in the page.
Html describeKernel(const ReportedKernel &kernel, llvm::StringRef id);

} // namespace wafer::report

#endif
