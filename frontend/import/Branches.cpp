// Branches and jumps. A `break`, `continue` or `return` sets a flag, and what
// follows runs under the condition that no flag is set.

#include "frontend/import/Importer.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

State Importer::runInBlock(mlir::Block *block, Scalar test, Action action) {
  llvm::SaveAndRestore guarded(
      guard,
      test.isInvariant() ? scalars.test(Opcode::And, guard, test) : guard);
  mlir::OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToEnd(block);
  llvm::SaveAndRestore assignedBefore(assigned);
  State before = state;
  action();
  return std::exchange(state, std::move(before));
}

Value Importer::merge(
    Scalar test, const Value &a, const Value &b,
    llvm::function_ref<Scalar(Scalar, Scalar)> mergeScalars,
    llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> mergeBuffers) {
  auto choose = [&](Scalar x, Scalar y) {
    if (x == y)
      return x;
    if (test.isInvariant() && x.isInvariant() && y.isInvariant())
      return scalars.select(test, x, y);
    return mergeScalars(x, y);
  };
  // Any value will do for one that is undefined.
  auto standIn = [&](const Value &value, const Value &other) -> Value {
    if (!std::holds_alternative<Undefined>(value))
      return value;
    if (const auto *number = std::get_if<Scalar>(&other))
      return number->isInvariant() ? *number
                                   : scalars.constant(number->type, 0);
    if (const auto *address = std::get_if<Address>(&other)) {
      Address base = address->buffer ? Address{.base = 0} : *address;
      base.offset = address->offset.isInvariant() ? address->offset : Scalar();
      return base;
    }
    return other;
  };
  Value first = standIn(a, b), second = standIn(b, a);
  if (first == second)
    return first;
  if (std::holds_alternative<Scalar>(first) &&
      std::holds_alternative<Scalar>(second))
    return choose(std::get<Scalar>(first), std::get<Scalar>(second));

  const auto *x = std::get_if<Address>(&first);
  const auto *y = std::get_if<Address>(&second);
  if (!x || !y)
    return Untracked{};
  Address result = *x;
  result.isElement |= y->isElement;
  result.declaredBytes =
      x->declaredBytes == y->declaredBytes ? x->declaredBytes : 0;
  if (!x->hasBaseOf(*y)) {
    if (x->isLocal() || y->isLocal() || x->function || y->function)
      return Untracked{};
    std::set<HostId> more = y->possibleBases();
    result.choices = x->possibleBases();
    if (result.choices.empty() || more.empty())
      result.choices.clear();
    else
      result.choices.merge(more);
    result.base = noHostValue;
    mlir::Value buffer = bufferOf(*x);
    result.buffer = mergeBuffers(buffer, bufferOf(*y));
  }
  result.offset = choose(x->offset, y->offset);
  return result;
}

void Importer::branch(Scalar test, Action then, Action otherwise) {
  if (std::optional<Word> known = scalars.constantOf(test))
    return *known ? then() : otherwise();
  llvm::SaveAndRestore inBranch(branchDepth, branchDepth + 1);
  mlir::Block *sides[] = {newBlock(), newBlock()};
  State taken = runInBlock(sides[0], test, then);
  State skipped = runInBlock(
      sides[1], test.isInvariant() ? scalars.negation(test) : test, otherwise);
  if (stopped())
    return;
  for (auto [from, to] :
       {std::pair(&taken, &skipped), std::pair(&skipped, &taken)})
    for (const auto &entry : *from)
      if (!to->contains(entry.first))
        to->emplace(entry.first, valueOf(entry.first));

  // Plain arithmetic runs on both sides, and a select picks the result.
  bool isPlain = llvm::all_of(sides, [](mlir::Block *block) {
    return llvm::all_of(*block, [](mlir::Operation &op) {
      return op.getNumRegions() == 0 && mlir::isMemoryEffectFree(&op);
    });
  });
  if (isPlain)
    for (mlir::Block *side : sides)
      builder.getInsertionBlock()->getOperations().splice(
          builder.getInsertionPoint(), side->getOperations());

  // An scf.if needs its result types first, so placeholders stand in for them.
  mlir::Block *placeholders = newBlock();
  SmallVector<mlir::Value> yields[2];
  auto mergeValues = [&](mlir::Value a, mlir::Value b) -> mlir::Value {
    if (isPlain)
      return mlir::arith::SelectOp::create(builder, scalars.location,
                                           scalars.materialise(test), a, b);
    yields[0].push_back(a);
    yields[1].push_back(b);
    return placeholders->addArgument(a.getType(), scalars.location);
  };
  auto mergeScalars = [&](Scalar a, Scalar b) {
    if (isPlain || (a.isInvariant() && b.isInvariant()))
      return scalars.select(test, a, b);
    mlir::Value first = scalars.materialise(a);
    return ScalarBuilder::varying(mergeValues(first, scalars.materialise(b)));
  };
  for (auto &[cell, value] : taken)
    if (const Value &other = skipped.at(cell); value != other)
      value = merge(test, value, other, mergeScalars, mergeValues);
  state = std::move(taken);
  if (isPlain)
    return;

  auto choice = mlir::scf::IfOp::create(
      builder, scalars.location, placeholders->getArgumentTypes(),
      scalars.materialise(test), /*addThenBlock=*/true, /*addElseBlock=*/true);
  mlir::OpBuilder::InsertionGuard restore(builder);
  for (auto [region, side, values] :
       llvm::zip(choice->getRegions(), sides, yields)) {
    mlir::Block &block = region.front();
    block.getOperations().splice(block.end(), side->getOperations());
    builder.setInsertionPointToEnd(&block);
    mlir::scf::YieldOp::create(builder, scalars.location, values);
  }
  auto resolve = [&](mlir::Value &value) {
    if (auto argument = dyn_cast_if_present<mlir::BlockArgument>(value);
        argument && argument.getOwner() == placeholders)
      value = choice.getResult(argument.getArgNumber());
  };
  for (auto &[cell, value] : state) {
    if (auto *number = std::get_if<Scalar>(&value)) {
      resolve(number->value);
    } else if (auto *address = std::get_if<Address>(&value)) {
      resolve(address->buffer);
      resolve(address->offset.value);
    }
  }
}

Scalar Importer::isJumping() {
  const Frame &frame = frames.back();
  Scalar any = scalars.boolean(false);
  for (std::optional<Cell> flag :
       {frame.returned, frame.broke, frame.continued})
    if (flag)
      any = scalars.test(Opcode::Or, any, asScalar(valueOf(*flag)));
  return any;
}

void Importer::unlessJumping(Action action) {
  const Frame &frame = frames.back();
  std::optional<Cell> flags[] = {frame.returned, frame.broke, frame.continued};
  branch(
      isJumping(), [] {},
      [&] {
        for (std::optional<Cell> flag : flags)
          if (flag)
            state[*flag] = scalars.boolean(false);
        action();
      });
}

void Importer::jump(std::optional<Cell> flag, StringRef keyword) {
  if (flag)
    state[*flag] = scalars.boolean(true);
  else
    failAsHostWork(
        "this '" + keyword +
        "' leaves the annotated statement; leave its loop with 'break', and "
        "test a flag after it");
}

} // namespace wafer::frontend
