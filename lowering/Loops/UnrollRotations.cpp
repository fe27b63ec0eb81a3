// Has a loop carry how far its arrays have rotated, instead of the arrays.
//
//   for (t) { sweep(u, v); swap(u, v); }
//
// becomes
//
//   for (t) { if (phase == 0) sweep(a, b); else sweep(b, a); phase ^= 1; }
//
// This needs no remainder loop, whatever the number of steps.

#include "lowering/Loops/Rotation.h"
#include "lowering/Passes.h"
#include "lowering/Support.h"

namespace wafer {
#define GEN_PASS_DEF_UNROLLROTATIONSPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

namespace {

class Unroller {
public:
  Unroller(scf::ForOp old, const Rotation &rotation)
      : old(old), rotation(rotation), loc(old.getLoc()) {
    for (unsigned variable : llvm::seq(old.getNumRegionIterArgs()))
      if (!rotation.successors.contains(variable))
        others.push_back(variable);
  }

  void run() {
    OpBuilder builder(old);
    SmallVector<Value> initial = pickOthers(old.getInitArgs());
    initial.push_back(indexConstant(builder, loc, 0));
    loop = scf::ForOp::create(builder, loc, old.getLowerBound(),
                              old.getUpperBound(), old.getStep(), initial,
                              /*bodyBuilder=*/nullptr, old.getUnsignedCmp());
    loop.getInductionVar().setLoc(old.getInductionVar().getLoc());
    for (auto [variable, argument] :
         llvm::zip(others, loop.getRegionIterArgs()))
      argument.setLoc(old.getRegionIterArgs()[variable].getLoc());
    BlockArgument phase = loop.getRegionIterArgs().back();
    phase.setLoc(NameLoc::get(builder.getStringAttr("phase"), loc));

    auto body = OpBuilder::atBlockBegin(loop.getBody());
    SmallVector<Value> next = emitPhasesFrom(body, 0);
    next.push_back(nextPhase(body, phase));
    scf::YieldOp::create(body, loc, next);

    for (auto [variable, result] : llvm::zip(others, loop.getResults()))
      old.getResult(variable).replaceAllUsesWith(result);
    for (unsigned variable : llvm::make_first_range(rotation.successors))
      if (!old.getResult(variable).use_empty())
        old.getResult(variable).replaceAllUsesWith(
            finalValueOf(builder, variable));
    old.erase();
  }

private:
  SmallVector<Value> pickOthers(ValueRange values) const {
    return llvm::map_to_vector(
        others, [&](unsigned variable) { return values[variable]; });
  }

  Value valueIn(int64_t phase, unsigned variable) {
    return old.getInitArgs()[rotation.originOf(variable, phase)];
  }

  Value equals(OpBuilder &builder, Value phase, int64_t number) const {
    return arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq, phase,
                                 indexConstant(builder, loc, number));
  }

  Value nextPhase(OpBuilder &builder, Value phase) const {
    Value one = indexConstant(builder, loc, 1);
    if (rotation.period == 2)
      return arith::XOrIOp::create(builder, loc, phase, one);
    Value isLast = equals(builder, phase, rotation.period - 1);
    Value zero = indexConstant(builder, loc, 0);
    return arith::SelectOp::create(
        builder, loc, isLast, zero,
        arith::AddIOp::create(builder, loc, phase, one));
  }

  Value finalValueOf(OpBuilder &builder, unsigned variable) {
    Value value = valueIn(0, variable);
    for (int64_t phase = 1; phase < rotation.period; ++phase)
      value = arith::SelectOp::create(
          builder, loc, equals(builder, loop.getResults().back(), phase),
          valueIn(phase, variable), value);
    return value;
  }

  SmallVector<Value> emitStep(OpBuilder &builder, int64_t phase) {
    IRMapping values;
    values.map(old.getInductionVar(), loop.getInductionVar());
    values.map(pickOthers(old.getRegionIterArgs()), loop.getRegionIterArgs());
    for (unsigned variable : llvm::make_first_range(rotation.successors))
      values.map(old.getRegionIterArgs()[variable], valueIn(phase, variable));
    for (Operation &op : old.getBody()->without_terminator())
      builder.clone(op, values);
    return llvm::map_to_vector(
        pickOthers(old.getYieldedValues()),
        [&](Value value) { return values.lookupOrDefault(value); });
  }

  SmallVector<Value> emitPhasesFrom(OpBuilder &builder, int64_t phase) {
    if (phase == rotation.period - 1)
      return emitStep(builder, phase);
    return scf::IfOp::create(
               builder, loc,
               equals(builder, loop.getRegionIterArgs().back(), phase),
               [&](OpBuilder &inner, Location) {
                 scf::YieldOp::create(inner, loc, emitStep(inner, phase));
               },
               [&](OpBuilder &inner, Location) {
                 scf::YieldOp::create(inner, loc,
                                      emitPhasesFrom(inner, phase + 1));
               })
        .getResults();
  }

  scf::ForOp old, loop;
  const Rotation &rotation;
  Location loc;
  /// The variables that do not rotate.
  SmallVector<unsigned> others;
};

struct UnrollRotations : wafer::impl::UnrollRotationsPassBase<UnrollRotations> {
  void runOnOperation() override {
    for (auto kernel : collectOps<FunctionOpInterface>(getOperation())) {
      if (!kernel->removeAttr(unrollAttribute))
        continue;
      // Inner loops first, since unrolling an outer one copies them.
      auto loops = collectOps<scf::ForOp>(kernel);
      for (scf::ForOp loop : llvm::reverse(loops))
        if (std::optional<Rotation> rotation = Rotation::of(loop))
          Unroller(loop, *rotation).run();
    }
  }
};

} // namespace
