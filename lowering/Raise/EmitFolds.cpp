// Reductions, from what their sweeps contributed.

#include "lowering/Raise/Emitter.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cmath>

using namespace mlir;

namespace wafer::raising {

using Kind = Term::Kind;

/// The fabric compares signed numbers. Flipping the top bit gives unsigned ones
/// that order, and takes them back.
Value Emitter::ordered(const Contribution &contribution, Value value) {
  if (contribution.kind != Contribution::Kind::UnsignedMin &&
      contribution.kind != Contribution::Kind::UnsignedMax)
    return value;
  return create(Opcode::Xor, ScalarType::I32,
                {value, constant(ScalarType::I32, INT32_MIN)});
}

Value Emitter::emitFold(const Term *fold) {
  if (fold->kind != Kind::Fold)
    return emit(fold);
  const Contribution *contribution = fold->contribution;
  SmallVector<Value, 1> parts = temps.lookup(contribution);
  if (contribution->kind == Contribution::Kind::Last) {
    if (parts.size() != 1)
      return fail(refuse(location, "a temporary of this loop is used after it; "
                                   "declare it inside the loop"));
    auto type = cast<stencil::TempType>(parts[0].getType());
    SmallVector<Value> indices;
    for (auto [axis, interval] : llvm::enumerate(type.getBox())) {
      bool countsDown =
          llvm::any_of(contribution->domain, [&](const Term *counter) {
            return counter->countsDown && counter->extent() > 1 &&
                   program.axisOf.lookup(counter) == axis;
          });
      indices.push_back(constant(
          ScalarType::I32, countsDown ? interval.lower : interval.upper - 1));
    }
    return fromCell(stencil::ExtractOp::create(builder, location,
                                               type.getElementType(), parts[0],
                                               indices),
                    fold->type);
  }

  checkWidth(fold);
  using enum Contribution::Kind;
  auto kind = contribution->kind == Sum ? stencil::Reduction::Sum
              : llvm::is_contained({Min, UnsignedMin}, contribution->kind)
                  ? stencil::Reduction::Min
                  : stencil::Reduction::Max;
  Value total = ordered(*contribution, toCell(emitFold(fold->operands[0])));
  for (Value part : parts)
    total = stencil::ReduceOp::create(builder, fold->location, total.getType(),
                                      kind, part, total);
  return fromCell(ordered(*contribution, total), fold->type);
}

/// Combines `total` with what `body` makes of each cell's value and position.
Value Emitter::reduceCells(const Contribution *contribution,
                           const Term *position, stencil::Reduction kind,
                           Value total,
                           function_ref<Value(Value, Value)> body) {
  for (Value part : temps.lookup(contribution)) {
    Type type = stencil::TempType::get(
        cast<stencil::TempType>(part.getType()).getBox(), total.getType());
    auto apply = stencil::ApplyOp::create(builder, location, TypeRange(type),
                                          ValueRange(part));
    {
      Cell inside(placements[contribution], apply, nullptr);
      llvm::SaveAndRestore inBody(cell, &inside);
      OpBuilder::InsertionGuard restore(builder);
      builder.setInsertionPointToEnd(apply.getBody());
      Value value = stencil::AccessOp::create(
          builder, location, apply.getBody()->getArgument(0),
          std::vector<int64_t>(program.rank, 0));
      stencil::ReturnOp::create(builder, location, body(value, emit(position)));
    }
    total = stencil::ReduceOp::create(builder, location, total.getType(), kind,
                                      apply.getResult(0), total);
  }
  return total;
}

/// As Nans.cpp describes.
Value Emitter::emitAfterLastNan(const Term *fold) {
  using enum ScalarType;
  using enum Opcode;
  bool isMin = fold->contribution->kind == Contribution::Kind::Min;
  std::vector<Update> updates;
  for (; fold->kind == Kind::Fold; fold = fold->operands[0])
    llvm::append_range(updates, fold->contribution->updates);

  Value none = constant(I32, -1), lastNan = none;
  int64_t lastCertain = -1;
  for (const Update &update : updates)
    if (!update.ran)
      lastCertain = std::max(lastCertain, update.position->range.high);
  Value lastRun = constant(I32, lastCertain);
  for (const Update &update : updates) {
    lastNan = reduceCells(
        update.value, update.position, stencil::Reduction::Max, lastNan,
        [&](Value x, Value position) {
          return create(Select, I32,
                        {create(FloatNotEqual, I1, {x, x}), position, none});
        });
    if (update.ran)
      lastRun = reduceCells(
          update.ran, update.position, stencil::Reduction::Max, lastRun,
          [&](Value ran, Value position) {
            return create(Select, I32,
                          {create(FloatNotEqual, I1, {ran, constant(F32, 0)}),
                           position, none});
          });
  }
  Value identity = constant(F32, floatWord(F32, isMin ? INFINITY : -INFINITY)),
        total = identity;
  for (const Update &update : updates)
    total = reduceCells(
        update.value, update.position,
        isMin ? stencil::Reduction::Min : stencil::Reduction::Max, total,
        [&](Value x, Value position) {
          return create(Select, F32,
                        {create(Less, I1, {lastNan, position}), x, identity});
        });
  return create(Select, F32,
                {create(Equal, I1, {lastNan, lastRun}),
                 constant(F32, floatWord(F32, NAN)), total});
}

void Emitter::emitAssign(const Statement &statement) {
  const Term *fold = statement.operands[0];
  Value total = emitFold(fold);
  if (statement.operands.size() > 1)
    total =
        scf::IfOp::create(
            builder, location, emit(statement.operands[1]),
            [&](OpBuilder &, Location) {
              llvm::SaveAndRestore outer(scope);
              scf::YieldOp::create(builder, location, emitAfterLastNan(fold));
            },
            [&](OpBuilder &, Location) {
              scf::YieldOp::create(builder, location, total);
            })
            .getResult(0);
  scope.variables[{statement.results[0]->word, nullptr}] = total;
}

} // namespace wafer::raising
