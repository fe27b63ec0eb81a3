// What takes a PE's memory, for the message when that is too much.

#ifndef WAFER_LOWERING_PLAN_MEMORYTABLE_H
#define WAFER_LOWERING_PLAN_MEMORYTABLE_H

#include "dialects/Target/Target.h"
#include "lowering/Plan/Grid.h"

namespace wafer {

class MemoryTable {
public:
  static constexpr llvm::StringLiteral code = "code, estimated",
                                       system = "memcpy and the stack";

  /// `what` must outlive the table.
  void add(llvm::StringRef what, int64_t bytes) {
    if (bytes == 0)
      return;
    rows.push_back({what, bytes});
    total += bytes;
  }

  int64_t bytes() const { return total; }
  bool fits() const { return total <= Target::bytesPerPe; }

  /// Emits the error for a kernel that does not fit.
  mlir::InFlightDiagnostic refuse(mlir::Location loc, const Grid &grid,
                                  llvm::StringRef wayOut) const {
    if (llvm::any_of(rows, [&](auto row) {
          return row.first == code && 2 * row.second > total;
        }))
      wayOut = "most of that is code, so split it among several pragmas";
    mlir::InFlightDiagnostic error = mlir::emitError(loc);
    error << "the kernel needs " << total << " bytes on a PE, which has "
          << Target::bytesPerPe << ", with blocks of " << grid.axes[0].block
          << " x " << grid.axes[1].block << " on " << grid.width() << " x "
          << grid.height() << " PEs; " << wayOut;
    for (auto [what, bytes] : rows)
      error.attachNote(loc) << bytes << " bytes: " << what;
    return error;
  }

private:
  llvm::SmallVector<std::pair<llvm::StringRef, int64_t>> rows;
  int64_t total = 0;
};

} // namespace wafer

#endif
