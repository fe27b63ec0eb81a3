// Which sums and products can take in neighbours' columns as they arrive.

#ifndef WAFER_LOWERING_PLAN_ARRIVALS_H
#define WAFER_LOWERING_PLAN_ARRIVALS_H

#include "lowering/Plan/Schedule.h"

namespace wafer {

/// A whole tree of additions and subtractions, or of products, with at least
/// one arriving operand. An arriving column that is in no such tree is one.
struct Gathering {
  struct Operand {
    mlir::Value value;
    bool isSubtracted = false;
  };

  mlir::Value root;
  bool isProduct = false;
  llvm::SmallVector<Operand> arriving;
  /// Reads of the PE's own column, from which the total can start.
  llvm::SmallVector<mlir::Value> own;
  /// What must wait until every column has come.
  llvm::SmallVector<Operand> later;

  /// The instruction that takes `operand` into a total.
  csl_stencil::Function functionFor(Operand operand) const {
    if (isProduct)
      return csl_stencil::Function::Mul;
    return operand.isSubtracted ? csl_stencil::Function::Sub
                                : csl_stencil::Function::Add;
  }
};

llvm::SmallVector<Gathering, 0>
findGatherings(stencil::ApplyOp apply,
               llvm::ArrayRef<Schedule::Exchange> exchanges);

} // namespace wafer

#endif
