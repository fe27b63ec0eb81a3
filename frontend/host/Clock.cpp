// Lets a kernel run ahead in a loop that tests a double which it adds up, as in
// `while (now < end)`. In the wafer's floats such a test could turn a step
// early or late. So the host runs the clock first: the launch takes only steps
// in which each test gives what it gave in the first, and the kernel is told
// the answers.

#include "frontend/host/Clock.h"

#include "frontend/host/Mirror.h"
#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace wafer::frontend {
namespace {

using Kind = HostValue::Kind;

class ClockWriter : Mirror {
public:
  ClockWriter(ImportedKernel &kernel, scf::WhileOp loop)
      : Mirror(kernel), function(kernel.function()), loop(loop) {}

  void write(bool answersTests);

private:
  static constexpr Word mostSteps = 1 << 20;

  /// The step that starts with these values of the hands.
  Step stepFrom(ArrayRef<HostId> values) const;
  SmallVector<HostId> copyHands(ValueRange carried, Step &step);
  void findHands();
  void findTests();
  SmallVector<std::pair<KernelImage::Output *, mlir::Value>> findOutputs();
  bool onlyEndsLoop(Operation *test);
  HostId repeat(HostId most,
                function_ref<std::pair<HostId, HostId>(Step &, HostId)> body);
  HostId countSteps(Step &first);
  mlir::Value addArgument(HostId value, StringRef name);
  HostId limitLoop(HostId most);

  func::FuncOp function;
  scf::WhileOp loop;
  /// The positions of the carried values that depend on no array.
  SmallVector<unsigned> hands;
  SmallVector<arith::CmpFOp> tests;
};

Mirror::Step ClockWriter::stepFrom(ArrayRef<HostId> values) const {
  Step step;
  for (auto [hand, value] : llvm::zip(hands, values))
    step[scf::WhileOp(loop).getBeforeArguments()[hand]] = value;
  return step;
}

SmallVector<HostId> ClockWriter::copyHands(ValueRange carried, Step &step) {
  return llvm::map_to_vector(
      hands, [&](unsigned hand) { return *copy(carried[hand], step); });
}

void ClockWriter::findHands() {
  hands = llvm::to_vector(llvm::seq(loop.getNumResults()));
  for (size_t known = 0; std::exchange(known, hands.size()) != hands.size();) {
    Step step = stepFrom(SmallVector<HostId>(hands.size(), 0));
    llvm::erase_if(hands, [&](unsigned hand) {
      return isa<MemRefType>(loop.getResult(hand).getType()) ||
             !copy(loop.getInits()[hand], step) ||
             !copy(loop.getYieldOp().getOperand(hand), step);
    });
  }
}

void ClockWriter::findTests() {
  Step anyStep = stepFrom(SmallVector<HostId>(hands.size(), 0)), noStep;
  loop.walk([&](arith::CmpFOp test) {
    if (test.getLhs().getType().isF64() && copy(test, anyStep) &&
        !copy(test, noStep))
      tests.push_back(test);
  });
}

/// Whether the test has no say in what its own step computes.
bool ClockWriter::onlyEndsLoop(Operation *test) {
  if (loop.getAfter().isAncestor(test->getParentRegion()))
    return true;
  SetVector<Operation *> reached;
  reached.insert(test);
  for (size_t i = 0; i < reached.size(); ++i)
    for (OpOperand &use : reached[i]->getUses()) {
      Operation *user = use.getOwner();
      if (user == loop.getConditionOp() && use.getOperandNumber() == 0)
        continue;
      if (isa<scf::YieldOp>(user))
        user = user->getParentOp();
      if (isa<scf::ConditionOp>(user) || !wouldOpBeTriviallyDead(user))
        return false;
      reached.insert(user);
    }
  return true;
}

/// A Repeat. `body` takes a step and its number, and gives whether to go on and
/// the value that is wanted.
HostId ClockWriter::repeat(
    HostId most, function_ref<std::pair<HostId, HostId>(Step &, HostId)> body) {
  Step outside;
  SmallVector<HostId> first = copyHands(loop.getInits(), outside), counters;
  first.push_back(kernel.append({}));
  for (HostId value : first)
    counters.push_back(
        kernel.append({Kind::Counter, image.program[value].type}));
  Step step = stepFrom(counters);
  SmallVector<HostId> next = copyHands(loop.getYieldOp().getOperands(), step);
  next.push_back(kernel.apply(Opcode::Add, ScalarType::I64,
                              {counters.back(), kernel.append({.word = 1})}));
  auto [goesOn, wanted] = body(step, counters.back());
  HostValue value{Kind::Repeat, image.program[wanted].type};
  value.operands = {most, goesOn, wanted};
  for (auto [counter, from, to] : llvm::zip(counters, first, next))
    value.operands.insert(value.operands.end(), {counter, from, to});
  return kernel.append(std::move(value));
}

/// How often the launch may go round the loop.
HostId ClockWriter::countSteps(Step &first) {
  // Where data may end the loop first, looking far ahead would be wasted.
  bool knowsEnd = copy(loop.getConditionOp().getCondition(), first).has_value();
  SmallVector<HostId> answers = llvm::map_to_vector(
      tests, [&](arith::CmpFOp test) { return *copy(test, first); });
  return repeat(
      kernel.append({.word = knowsEnd ? mostSteps : 4096}),
      [&](Step &step, HostId number) {
        Step next = stepFrom(copyHands(loop.getYieldOp().getOperands(), step));
        HostId goesOn =
            knowsEnd ? *copy(loop.getConditionOp().getCondition(), step)
                     : kernel.append({.type = ScalarType::I1, .word = 1});
        for (auto [test, answer] : llvm::zip(tests, answers)) {
          HostId later = *copy(test, onlyEndsLoop(test) ? step : next);
          goesOn =
              kernel.apply(Opcode::And, ScalarType::I1,
                           {goesOn, kernel.apply(Opcode::Equal, ScalarType::I1,
                                                 {later, answer})});
        }
        return std::pair(goesOn, number);
      });
}

mlir::Value ClockWriter::addArgument(HostId value, StringRef name) {
  bool isFlag = image.program[value].type == ScalarType::I1;
  return kernel.appendArgument(
      kernel.apply(isFlag ? Opcode::ZeroExtend : Opcode::Truncate,
                   ScalarType::I32, {value}),
      name);
}

/// Has the loop go round at most so often, and gives how often it did.
HostId ClockWriter::limitLoop(HostId most) {
  mlir::Location location = loop.getLoc();
  OpBuilder builder(loop);
  mlir::Value limit = addArgument(most, "clock_steps");
  mlir::Value zero =
      imported::createConstant(builder, location, ScalarType::I32, 0);
  mlir::Value one =
      imported::createConstant(builder, location, ScalarType::I32, 1);
  SmallVector<mlir::Value> initial = loop.getInits();
  initial.push_back(zero);
  auto counted = scf::WhileOp::create(builder, location,
                                      ValueRange(initial).getTypes(), initial);
  auto names = llvm::to_vector(
      loop->getAttrOfType<ArrayAttr>(imported::carriedAttribute));
  names.push_back(builder.getStringAttr("clock_step"));
  counted->setAttr(imported::carriedAttribute, builder.getArrayAttr(names));
  counted.getBefore().takeBody(loop.getBefore());
  counted.getAfter().takeBody(loop.getAfter());
  loop->replaceAllUsesWith(counted.getResults().drop_back());
  std::exchange(loop, counted).erase();

  scf::ConditionOp condition = loop.getConditionOp();
  mlir::Value taken =
      loop.getBeforeBody()->addArgument(zero.getType(), location);
  builder.setInsertionPoint(condition);
  condition.getConditionMutable().assign(arith::AndIOp::create(
      builder, location, condition.getCondition(),
      arith::CmpIOp::create(builder, location, arith::CmpIPredicate::slt, taken,
                            limit)));
  condition.getArgsMutable().append(taken);
  builder.setInsertionPoint(loop.getYieldOp());
  loop.getYieldOp().getResultsMutable().append(
      arith::AddIOp::create(
          builder, location,
          loop.getAfterBody()->addArgument(zero.getType(), location), one)
          .getResult());

  unsigned position = function.getNumResults();
  function.front().getTerminator()->insertOperands(position,
                                                   loop.getResults().back());
  (void)function.insertResult(position, zero.getType(),
                              builder.getDictionaryAttr(builder.getNamedAttr(
                                  imported::nameAttribute, names.back())));
  return kernel.append(
      {.kind = Kind::Result, .type = ScalarType::I32, .word = position});
}

/// The outputs that are such doubles, and their values at the end of a step.
SmallVector<std::pair<KernelImage::Output *, mlir::Value>>
ClockWriter::findOutputs() {
  SmallVector<std::pair<KernelImage::Output *, mlir::Value>> outputs;
  Step anyStep = stepFrom(SmallVector<HostId>(hands.size(), 0));
  for (KernelImage::Output &output : image.outputs) {
    HostValue after = image.program[output.after];
    if (after.kind != Kind::Result || after.type != ScalarType::F64)
      continue;
    auto result = dyn_cast<OpResult>(
        function.front().getTerminator()->getOperand(after.word));
    if (!result || result.getOwner() != loop)
      continue;
    mlir::Value last =
        loop.getConditionOp().getArgs()[result.getResultNumber()];
    if (copy(last, anyStep))
      outputs.emplace_back(&output, last);
  }
  return outputs;
}

void ClockWriter::write(bool answersTests) {
  // These only ask what can be copied.
  size_t size = image.program.size();
  findHands();
  if (answersTests)
    findTests();
  auto outputs = findOutputs();
  image.program.resize(size);
  if (tests.empty() && outputs.empty())
    return;

  Step outside;
  Step first = stepFrom(copyHands(loop.getInits(), outside));
  HostId taken = limitLoop(tests.empty() ? kernel.append({.word = mostSteps})
                                         : countSteps(first));
  for (auto [output, last] : outputs)
    output->after = repeat(taken, [&](Step &step, HostId) {
      return std::pair(kernel.append({.type = ScalarType::I1, .word = 1}),
                       *copy(last, step));
    });
  for (arith::CmpFOp test : tests) {
    // An integer, since Raise would specialise the kernel on a condition.
    OpBuilder builder(test);
    mlir::Value answer = addArgument(*copy(test, first), "clock_test");
    test.replaceAllUsesWith(
        arith::CmpIOp::create(builder, test.getLoc(), arith::CmpIPredicate::ne,
                              answer,
                              imported::createConstant(builder, test.getLoc(),
                                                       ScalarType::I32, 0))
            .getResult());
  }
  for (arith::CmpFOp test : tests)
    test.erase();
}

} // namespace

void addUpOnHost(ImportedKernel &kernel) {
  KernelImage &image = kernel.image;
  for (KernelImage::Output &output : image.outputs) {
    HostValue after = image.program[output.after];
    if (after.kind != Kind::Result || after.type != ScalarType::F64)
      continue;
    size_t size = image.program.size();
    Mirror::Step outside;
    if (Mirror::Known exact = Mirror(kernel).copy(
            kernel.function().front().getTerminator()->getOperand(after.word),
            outside))
      output.after = *exact;
    else
      image.program.resize(size);
  }
}

void runClockOnHost(ImportedKernel &kernel, bool answersTests) {
  auto loops = kernel.function().getOps<scf::WhileOp>();
  if (llvm::hasSingleElement(loops))
    ClockWriter(kernel, *loops.begin()).write(answersTests);
}

} // namespace wafer::frontend
