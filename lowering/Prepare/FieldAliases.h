// Which field values can be the same storage, given that loops swap them.

#ifndef WAFER_LOWERING_PREPARE_FIELDALIASES_H
#define WAFER_LOWERING_PREPARE_FIELDALIASES_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace wafer {

/// Visits each pair of arguments, allocations or globals that two arrays which
/// are live together can be. Returns false if there may be more.
bool forEachOrigin(mlir::Value first, mlir::Value second,
                   llvm::function_ref<void(mlir::Value, mlir::Value)> visit);

/// Whether two fields that are live together may be one. A kernel's arguments
/// and allocations are all distinct, and a loop that permutes distinct fields
/// keeps them so.
bool mayAlias(mlir::Value first, mlir::Value second);

/// What an op and everything in it writes, gathered once for many questions.
class Writes {
public:
  explicit Writes(mlir::Operation *root);
  bool mayInclude(mlir::Value field) const;

private:
  /// Unset if it may write anything.
  std::optional<llvm::SetVector<mlir::Value>> fields;
};

class LoopWrites {
public:
  /// As they were when first asked for.
  const Writes &of(mlir::Operation *loop) {
    return known.try_emplace(loop, loop).first->second;
  }

private:
  std::map<mlir::Operation *, Writes> known;
};

/// Whether `op`, or anything in it, may write `field`.
bool mayWrite(mlir::Operation *op, mlir::Value field);

/// Whether `op`, or anything in it, may read `field`.
bool mayRead(mlir::Operation *op, mlir::Value field);

} // namespace wafer

#endif
