// A sweep's body as a list of instructions, and where each one writes.
//
// The planner prices this list and the lowering emits it. It reads a body on
// scalars or on tensors alike.

#ifndef WAFER_LOWERING_PLAN_SCHEDULE_H
#define WAFER_LOWERING_PLAN_SCHEDULE_H

#include "lowering/Support.h"

namespace wafer {

/// The scalar that a value of a sweep's body is at every cell, or null.
mlir::Value invariantOf(mlir::Value value);

/// Whether an op of a sweep's body needs no scalar loop.
bool hasVectorForm(mlir::Operation *op);

/// What an op takes for one value, in scalar code.
double scalarCyclesOf(mlir::Operation *op);

/// The output whose field the access reads at the very cell being written.
std::optional<unsigned> outputReadBy(stencil::AccessOp access);

struct Schedule {
  struct Operand {
    /// An invariant, an access, or the value that `step` computes.
    mlir::Value value;
    std::optional<size_t> step;
  };

  struct Step {
    enum class Kind {
      /// `function` of the inputs. With none, its identity.
      Vector,
      /// Folds the whole receive buffer of `exchanged` into the one input.
      Accumulate,
      /// A loop that computes `value` a cell at a time, from the inputs.
      Scalar,
      /// `function` of the input, if any, and the column of `exchanged` that
      /// comes from `distance` PEs away on `side`.
      Arrive
    };
    Kind kind;
    mlir::Location loc;
    csl_stencil::Function function = csl_stencil::Function::Move;
    llvm::SmallVector<Operand> inputs;
    mlir::Value value;
    unsigned exchanged = 0;
    /// The ops in a scalar step's loop.
    int64_t scalarOps = 0;
    mlir::Type cellType;
    size_t side = 0;
    int64_t distance = 0;
    /// What `scalarOps` take for each cell.
    double scalarCycles = 0;

    /// It writes this output's field, or over this earlier step, or else to a
    /// new temporary.
    std::optional<unsigned> output;
    std::optional<size_t> overwrites;
  };

  llvm::SmallVector<Step> steps;
  /// The most temporaries that are live at once.
  int64_t temporaries = 0;

  /// The steps before this one take in columns as they arrive. Every PE runs
  /// them, whether or not it has cells to compute.
  size_t firstGuarded = 0;

  int64_t scalarLoops() const {
    return llvm::count_if(steps, [](const Step &step) {
      return step.kind == Step::Kind::Scalar;
    });
  }

  /// How one input's neighbours come.
  struct Exchange {
    /// The radius of its star, if its buffer may be accumulated whole.
    int64_t starRadius = 0;
    /// On arrival: how many columns come from each side, wanted or not.
    std::array<int64_t, 4> arrivals = {};
  };
  static Schedule of(stencil::ApplyOp apply,
                     llvm::ArrayRef<Exchange> exchanges = {});
};

} // namespace wafer

#endif
