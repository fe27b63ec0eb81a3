// Straight-line code, accesses and branches.

#include "lowering/Raise/Evaluator.h"

#include "lowering/Raise/ImportedForm.h"
#include "lowering/Raise/Limits.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace wafer::raising {

using Kind = Term::Kind;

static constexpr StringLiteral countedWhole =
    "with a copy for each pass of a short loop, and for each piece that "
    "conditions on position cut, ";

Evaluator::Evaluator(Program &program, const Roles &roles, Hints &hints)
    : program(program), terms(program.terms), roles(roles), hints(hints),
      statements(&program.body.statements), guard(terms.boolean(true)),
      outerGuard(guard) {}

const Term *Evaluator::fail(Failure reason) {
  if (!stopped())
    failure = std::move(reason);
  return terms.integer(0);
}

Statement &Evaluator::append(Statement::Kind kind) {
  return statements->emplace_back(Statement{kind, terms.location});
}

void Evaluator::bind(ValueRange targets, ArrayRef<const Term *> sources) {
  for (auto [target, source] : llvm::zip(targets, sources))
    values[target] = source;
}

StringRef Evaluator::carriedName(Operation *loop, unsigned slot) {
  auto names = loop->getAttrOfType<ArrayAttr>(imported::carriedAttribute);
  return names ? cast<StringAttr>(names[slot]).getValue() : "value";
}

StringRef Evaluator::counterName(Operation *loop) {
  auto name = loop->getAttrOfType<StringAttr>(imported::counterAttribute);
  return name && !name.empty() ? name.getValue() : "index";
}

const Term *Evaluator::newVariable(const Term *like, unsigned group,
                                   StringRef name, std::optional<Range> range) {
  Term variable(Kind::Variable, like->type, terms.location);
  variable.isPointer = like->isPointer;
  variable.onScalars = true;
  variable.word = Word(program.variables.size());
  variable.group = group;
  variable.name = name;
  variable.range = range.value_or(
      like->type == ScalarType::I64 ? narrowRange : Range::of(like->type));
  return program.variables.emplace_back(terms.atom(std::move(variable)));
}

const Term *Evaluator::argumentTerm(BlockArgument argument) {
  const Term *&known = argumentTerms[argument];
  if (known)
    return known;
  std::optional<ScalarType> type = imported::scalarTypeOf(argument.getType());
  Term term(Kind::Argument, type.value_or(ScalarType::I64), argument.getLoc());
  term.word = argument.getArgNumber();
  term.isPointer = !type;
  term.onScalars = true;
  term.range = type == ScalarType::I64 ? narrowRange : Range::of(term.type);
  return known = terms.atom(std::move(term));
}

const Term *Evaluator::atRunTime(Value value) {
  const Term *term = valueOf(value);
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != &program.function.front() ||
      !term->constant() || term->type == ScalarType::I1)
    return term;
  program.knownArguments[argumentTerm(argument)] = term->word;
  return argumentTerm(argument);
}

bool Evaluator::checkFinished(const Term *value) {
  const Term *cause = value->unfinished;
  if (!cause)
    return true;
  if (cause->kind == Kind::Previous)
    fail(refuse(terms.location,
                "'" + cause->name +
                    "' may still hold the value that an earlier cell gave it, "
                    "but the wafer computes all cells at once; assign it on "
                    "every path before using it",
                cause));
  else
    fail(refuseSizes(
        terms.location,
        "this uses the result of an inner loop over cells; the wafer "
        "reduces only over a whole nest, or over at most " +
            Twine(mostUnrolledIterations) + " iterations",
        cause->contribution->domain.back()));
  return false;
}

const Term *Evaluator::select(const Term *condition, const Term *a,
                              const Term *b) {
  if (a->isPointer && a != b && !condition->constant() &&
      (condition->onCounters || a->kind == Kind::Row || b->kind == Kind::Row))
    return fail(refuse(terms.location,
                       "the array used here is chosen by data or row by "
                       "row; read both and choose between the values"));
  return terms.select(condition, a, b);
}

const Term *Evaluator::offsetOf(Value memref, ValueRange indices) {
  auto type = cast<MemRefType>(memref.getType());
  const Term *offset = terms.integer(0);
  if (auto view = memref.getDefiningOp<memref::ViewOp>())
    offset = valueOf(view.getByteShift());
  int64_t stride = bytesOf(
      imported::scalarTypeOf(type.getElementType()).value_or(ScalarType::I64));
  for (auto [index, size] :
       llvm::reverse(llvm::zip(indices, type.getShape()))) {
    offset = terms.binary(
        Opcode::Add, offset,
        terms.binary(Opcode::Mul, valueOf(index), terms.integer(stride)));
    stride *= std::max<int64_t>(size, 1);
  }
  return offset;
}

Access *Evaluator::newAccess(Value memref, ValueRange indices,
                             ScalarType type) {
  Access &access =
      program.accessStorage.emplace_back(Access{terms.location, type});
  access.offsets = {offsetOf(memref, indices)};
  for (access.pointer = valueOf(memref); access.pointer->kind == Kind::Row;
       access.pointer = access.pointer->operands[0])
    access.offsets.insert(access.offsets.begin(), access.pointer->operands[1]);
  checkFinished(access.pointer);
  for (const Term *offset : access.offsets)
    checkFinished(offset);
  access.domain = domain;
  access.guard = guard;
  access.outerGuard = outerGuard;
  access.sweep = sweep;
  access.moments = moments;
  return &access;
}

const Term *Evaluator::read(Access *access) {
  if (pads && !access->keepsOld)
    wrapRead(*access);
  for (const Term *offset : access->offsets)
    splitMirrored(offset);
  Term term(Kind::Read, access->type, terms.location);
  term.access = access;
  term.word = writes;
  term.onData = true;
  term.onCounters = llvm::any_of(
      access->offsets, [](const Term *offset) { return offset->onCounters; });
  term.range = Range::of(access->type);
  const Term *value = terms.atom(std::move(term));
  Statement &statement = append(Statement::Kind::Read);
  statement.access = access;
  statement.operands = {value};
  return value;
}

void Evaluator::write(Access *access, const Term *value) {
  if (pads && guard->constant() == 1)
    wrapWrite(*access);
  for (const Term *offset : access->offsets) {
    if (pads)
      splitOn(offset);
    splitMirrored(offset);
  }
  if (pads)
    splitOn(guard);
  if (guard->constant() != 1) {
    Access &old = program.accessStorage.emplace_back(*access);
    old.keepsOld = true;
    value = terms.select(guard, value, read(&old));
  }
  checkFinished(value);
  access->isWrite = true;
  ++writes;
  Statement &statement = append(Statement::Kind::Write);
  statement.access = access;
  statement.operands = {value};
}

Evaluator::Values Evaluator::appendIf(const Term *condition, Body then,
                                      Body otherwise) {
  if (stopped())
    return then.yields;
  Values merged, results, yields[2];
  bool isEmpty = then.statements.empty() && otherwise.statements.empty();
  unsigned group = ++program.groups;
  for (auto [a, b] : llvm::zip(then.yields, otherwise.yields)) {
    if (a == b || isEmpty || (a->constant() && b->constant()) ||
        a->kind == Kind::Row || b->kind == Kind::Row) {
      merged.push_back(select(condition, a, b));
      continue;
    }
    const Term *result = newVariable(a, group, "", a->range.hull(b->range));
    result->sources = {a, b};
    merged.push_back(result);
    results.push_back(result);
    yields[0].push_back(a);
    yields[1].push_back(b);
  }
  if (isEmpty)
    return merged;
  then.yields = yields[0];
  otherwise.yields = yields[1];
  Statement &statement = append(Statement::Kind::If);
  statement.operands = {condition};
  statement.results = results;
  statement.bodies.push_back(std::move(then));
  statement.bodies.push_back(std::move(otherwise));
  return merged;
}

void Evaluator::evaluateIf(scf::IfOp choice) {
  const Term *condition = valueOf(choice.getCondition());
  auto evaluateSide = [&](Region &region) {
    Values yields = region.empty() ? Values() : evaluateBlock(region.front());
    for (auto [yield, result] : llvm::zip(yields, choice.getResults()))
      if (!roles.isLive(result))
        yield = terms.integer(0);
    return yields;
  };
  if (std::optional<Word> known = condition->constant())
    return bind(choice.getResults(), evaluateSide(choice->getRegion(!*known)));

  // Inside a sweep both sides run, each under its guard.
  Body sides[2];
  for (unsigned side = 0; side < 2; ++side) {
    const Term *&active = sweep ? guard : outerGuard;
    llvm::SaveAndRestore guarded(
        active, terms.test(Opcode::And, active,
                           side ? terms.negation(condition) : condition));
    llvm::SaveAndRestore inSide(statements,
                                sweep ? statements : &sides[side].statements);
    sides[side].yields = evaluateSide(choice->getRegion(side));
  }
  terms.location = choice.getLoc();
  bind(choice.getResults(),
       appendIf(condition, std::move(sides[0]), std::move(sides[1])));
}

void Evaluator::evaluate(Operation *op) {
  if (auto choice = dyn_cast<scf::IfOp>(op))
    return evaluateIf(choice);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return evaluateFor(loop);
  if (isa<scf::WhileOp>(op))
    return evaluateSteps(op);
  if (auto store = dyn_cast<memref::StoreOp>(op)) {
    const Term *value = valueOf(store.getValue());
    return write(newAccess(store.getMemRef(), store.getIndices(), value->type),
                 value);
  }
  if (op->getNumResults() == 1 && !roles.isLive(op->getResult(0)))
    return;

  const Term *result = nullptr;
  std::optional<ScalarType> type;
  if (op->getNumResults() == 1)
    type = imported::scalarTypeOf(op->getResult(0).getType());
  if (auto word =
          type ? imported::constantOf(op->getResult(0)) : std::nullopt) {
    result = terms.constant(*type, *word);
  } else if (auto load = dyn_cast<memref::LoadOp>(op)) {
    result = type ? read(newAccess(load.getMemRef(), load.getIndices(), *type))
                  : terms.row(valueOf(load.getMemRef()),
                              offsetOf(load.getMemRef(), load.getIndices()));
  } else if (isa<memref::ViewOp>(op)) {
    result = valueOf(op->getOperand(0));
  } else if (isa<arith::IndexCastOp>(op) && type) {
    result = terms.resize(valueOf(op->getOperand(0)), *type);
  } else if (auto known = imported::recogniseOperation(op)) {
    Values operands = llvm::map_to_vector(
        known->operands, [&](Value operand) { return valueOf(operand); });
    if (known->opcode == Opcode::Select)
      result = select(operands[0], operands[1], operands[2]);
    else if (isa<arith::CmpIOp>(op) && !pads)
      result = compareOnCells(known->opcode, operands[0], operands[1]);
    else if (type)
      result = terms.apply(known->opcode, *type, operands);
    if (result && roles.isShape(op->getResult(0)) && !pads)
      splitDivision(result);
  }
  if (result && result->depth > limits::longestChain)
    fail(refuseLength(op->getLoc(), "this ends a chain of more than " +
                                        Twine(limits::longestChain) +
                                        " operations"));
  else if (result)
    values[op->getResult(0)] = result;
  else
    fail(refuse(op->getLoc(), "'" + op->getName().getStringRef() +
                                  "' cannot run on the wafer"));
}

Evaluator::Values Evaluator::evaluateBlock(Block &block) {
  for (Operation &op : block.without_terminator()) {
    if (++steps > mostSteps)
      fail(refuseLength(
          op.getLoc(), countedWhole + "the statement has too many operations"));
    if (stopped())
      break;
    terms.location = op.getLoc();
    moments.push_back({roles.orderOf(&op)});
    evaluate(&op);
    moments.pop_back();
  }
  return llvm::map_to_vector(block.getTerminator()->getOperands(),
                             [&](Value value) { return valueOf(value); });
}

static void collectAccesses(const Body &body, std::vector<Access *> &accesses) {
  for (const Statement &statement : body.statements) {
    if (statement.access)
      accesses.push_back(statement.access);
    for (const Body &inner : statement.bodies)
      collectAccesses(inner, accesses);
  }
}

Outcome Evaluator::run(ArrayRef<Word> arguments) {
  Block &entry = program.function.front();
  for (auto [argument, word] : llvm::zip(entry.getArguments(), arguments)) {
    std::optional<ScalarType> type = imported::scalarTypeOf(argument.getType());
    bool isWindow =
        program.function.getArgAttr(argument.getArgNumber(),
                                    imported::windowAttribute) != nullptr;
    if (isWindow) {
      inWindows = word != imported::allSteps;
      program.window = argumentTerm(argument);
    }
    if (!type && word != argument.getArgNumber()) {
      values[argument] = valueOf(entry.getArgument(word));
    } else if (isWindow ? !*inWindows
                        : type && !isFloat(*type) && roles.isShape(argument)) {
      values[argument] = terms.constant(*type, word);
    } else {
      values[argument] = argumentTerm(argument);
      if (isWindow || roles.isTraced(argument))
        program.knownArguments[argumentTerm(argument)] = word;
    }
  }
  program.body.yields = evaluateBlock(entry);
  collectAccesses(program.body, program.accesses);
  if (program.accesses.size() > limits::mostAccesses)
    fail(refuseLength(program.accesses[limits::mostAccesses]->location,
                      countedWhole +
                          "the statement reads and writes more than " +
                          Twine(limits::mostAccesses) + " elements"));
  return failure;
}

Outcome evaluateProgram(Program &program, const Roles &roles,
                        ArrayRef<Word> arguments, Hints &hints) {
  return Evaluator(program, roles, hints).run(arguments);
}

} // namespace wafer::raising
