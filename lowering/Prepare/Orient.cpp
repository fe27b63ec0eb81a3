// Gives every grid three axes, so that later passes know one case.

#include "lowering/Passes.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_ORIENTPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

/// The user's axis for each of x, y and z, or -1.
using Axes = std::array<int64_t, 3>;

static FailureOr<int64_t> findRank(func::FuncOp kernel) {
  llvm::SmallSetVector<int64_t, 2> ranks;
  auto note = [&](TypeRange types) {
    for (Type type : types)
      TypeSwitch<Type>(type).Case<FieldType, TempType>(
          [&](auto grid) { ranks.insert(grid.getRank()); });
  };
  note(kernel.getArgumentTypes());
  kernel.walk([&](Operation *op) { note(op->getResultTypes()); });
  if (ranks.size() > 1)
    return kernel.emitError("the arrays of one kernel must have the same "
                            "number of axes; give each kind its own pragma");
  return ranks.empty() ? 3 : ranks.front();
}

static FailureOr<Axes> chooseAxes(func::FuncOp kernel, bool lastInside) {
  FailureOr<int64_t> rank = findRank(kernel);
  if (failed(rank))
    return failure();
  ApplyOp scan;
  for (ApplyOp apply : collectOps<ApplyOp>(kernel)) {
    if (!apply.getScanAxis())
      continue;
    if (scan && scan.getScanAxis() != apply.getScanAxis()) {
      InFlightDiagnostic error = apply.emitError(
          "this recurrence runs along another axis than an earlier one, and "
          "only one axis stays inside a PE; give each its own pragma");
      error.attachNote(scan.getLoc()) << "the earlier recurrence is here";
      return error;
    }
    scan = apply;
  }

  Axes axes = {-1, -1, lastInside ? *rank - 1 : -1};
  if (scan)
    axes[2] = *scan.getScanAxis();
  int64_t inside = axes[2], *next = axes.data();
  for (int64_t axis = 0; axis < *rank; ++axis)
    if (axis != inside)
      *next++ = axis;
  return axes;
}

template <typename T, typename Elements>
static SmallVector<T, 3> rearrange(const Elements &elements, Axes axes,
                                   T missing) {
  SmallVector<T, 3> result;
  for (int64_t axis : axes)
    result.push_back(axis < 0 ? missing : T(elements[axis]));
  return result;
}

static void orient(func::FuncOp kernel, Axes axes) {
  replaceGridTypes(kernel, [&](auto type) {
    return decltype(type)::get(
        rearrange(type.getBox(), axes, Interval::uniform()),
        type.getElementType());
  });
  auto orientCell = [&](auto op) {
    OpBuilder builder(op);
    op.getIndicesMutable().assign(
        rearrange(op.getIndices(), axes, i32Constant(builder, op.getLoc(), 0)));
  };
  kernel.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case([&](AccessOp access) {
          access.setOffsets(rearrange(access.getOffsets(), axes, int64_t(0)));
        })
        .Case([&](IndexOp index) {
          index.setAxis(llvm::find(axes, int64_t(index.getAxis())) -
                        axes.begin());
        })
        .Case([&](ApplyOp apply) {
          if (apply.getScanAxis())
            apply.setScanAxis(2);
        })
        .Case<ExtractOp, InsertOp>(orientCell);
  });
  kernel->setAttr(sourceAxesAttribute,
                  DenseI64ArrayAttr::get(kernel.getContext(), axes));
}

namespace {
struct Orient : wafer::impl::OrientPassBase<Orient> {
  using OrientPassBase::OrientPassBase;

  void runOnOperation() override {
    for (auto kernel : collectOps<func::FuncOp>(getOperation())) {
      if (kernel->hasAttr(sourceAxesAttribute))
        continue;
      FailureOr<Axes> axes = chooseAxes(kernel, lastInside);
      if (failed(axes))
        return signalPassFailure();
      orient(kernel, *axes);
    }
  }
};
} // namespace
