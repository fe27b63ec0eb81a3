// The kernel's signature, and the control flow around its sweeps.

#include "lowering/Raise/Emitter.h"

#include "lowering/Raise/ImportedForm.h"
#include "lowering/Raise/Limits.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace wafer::raising {

using Kind = Term::Kind;
using Slots = SmallVector<std::pair<unsigned, const Array *>>;

static constexpr StringLiteral stencilName = "stencil.name";

Emitter::Emitter(Program &program)
    : program(program), builder(program.function.getContext()),
      location(program.function.getLoc()) {}

Value Emitter::fail(Failure reason) {
  if (!failure)
    failure = std::move(reason);
  return constant(ScalarType::I32, 0);
}

void Emitter::markUsed(Use seed) {
  SmallVector<Use> work = {seed};
  while (!work.empty()) {
    auto [term, array] = work.pop_back_val();
    if (!used.insert({term, array}).second)
      continue;
    if (term->kind == Kind::Variable)
      variableUses[term->word].insert(array);
    if (term->contribution) {
      usedContributions.insert(term->contribution);
      work.emplace_back(term->contribution->value, nullptr);
      for (const Update &update : term->contribution->updates)
        for (const Contribution *part : {update.value, update.ran})
          if (part && usedContributions.insert(part).second)
            work.emplace_back(part->value, nullptr);
    }
    for (const Term *operand :
         llvm::concat<const Term *const>(term->operands, term->sources))
      work.emplace_back(operand, operand->isPointer ? array : nullptr);
  }
}

void Emitter::markUsed(const Body &body) {
  for (const Statement &statement : body.statements) {
    if (const Access *access = statement.access) {
      if (access->array->kind != Array::Kind::Element)
        markUsed({access->pointer, access->array});
      if (access->array->kind == Array::Kind::Table)
        markUsed({access->offsets.back(), nullptr});
    }
    size_t own = statement.operands.size();
    if (statement.kind == Statement::Kind::For ||
        statement.kind == Statement::Kind::While)
      own -= statement.results.size();
    if (statement.kind != Statement::Kind::Read)
      for (const Term *operand : ArrayRef(statement.operands).take_front(own))
        markUsed({operand, nullptr});
    if (statement.kind == Statement::Kind::While)
      markUsed({statement.bodies[0].yields.back(), nullptr});
    // A loop's variable is carried whole if any of its three forms is used.
    for (auto [index, result] : llvm::enumerate(statement.results)) {
      SmallVector<const Term *> forms = {result};
      if (statement.kind == Statement::Kind::For ||
          statement.kind == Statement::Kind::While)
        for (const Body &inner : statement.bodies)
          forms.push_back(
              inner
                  .arguments[index + (statement.kind == Statement::Kind::For)]);
      for (const Term *form : forms)
        for (const Array *array : llvm::to_vector(variableUses[form->word]))
          for (const Term *other : forms)
            markUsed({other, array});
    }
    for (const Body &inner : statement.bodies)
      markUsed(inner);
  }
}

void Emitter::findUses() {
  for (const Term *result : program.body.yields)
    markUsed({result, nullptr});
  for (size_t known = -1; known != used.size();) {
    known = used.size();
    markUsed(program.body);
  }
}

Type Emitter::typeOf(Use use) {
  auto [term, array] = use;
  ScalarType type = array ? array->view.type : term->type;
  if (type == ScalarType::I1 && !array)
    return builder.getI1Type();
  Type element =
      isFloat(type) ? Type(builder.getF32Type()) : builder.getI32Type();
  if (!array)
    return element;
  if (array->kind == Array::Kind::Table)
    return MemRefType::get(array->bounds[0].size(), element);
  stencil::Box box;
  for (Span span : array->bounds)
    box.push_back(span.size() == 0 ? stencil::Interval::uniform()
                                   : stencil::Interval{span.begin, span.end});
  return stencil::FieldType::get(box, element);
}

/// The manifest leaves out the axes that a profile lacks, and so does this.
static void dropUniformAxes(Binding::Field &field) {
  for (size_t axis = field.bounds.size(); axis-- > 0;) {
    if (field.bounds[axis].size() != 0)
      continue;
    field.bounds.erase(field.bounds.begin() + axis);
    for (HostView::Step &step : field.view.steps)
      step.strides.erase(step.strides.begin() + axis);
    for (Box &box : field.footprint)
      box.erase(box.begin() + axis);
  }
}

void Emitter::addArguments(Binding &binding) {
  std::map<std::pair<unsigned, size_t>, const Array *> ordered;
  std::map<const Array *, std::set<unsigned>> carried;
  for (auto [term, array] : used)
    if (array && term->kind == Kind::Argument)
      carried[array].insert(term->word);
  // A loop may swap an array with one that it never accesses, and swap back.
  for (auto [index, array] : llvm::enumerate(program.arrays))
    for (unsigned argument : carried[&array])
      ordered[{argument, index}] = &array;
  for (auto [key, array] : ordered) {
    unsigned argument = key.first;
    Binding::Field field{array->view, array->bounds};
    field.flagsStores = array->flagsStores;
    field.view.argument = argument;
    field.view.name = program.argumentName(argument);
    if (const Slice *slice = program.sliceOf(argument)) {
      field.view.argument = slice->argument;
      field.view.steps[slice->level].offset += slice->bytes;
    }
    std::set<Box> boxes;

    for (const Access *access : program.accesses) {
      if (access->array != array ||
          !argumentsOf(access->pointer).contains(argument))
        continue;

      if (access->slices &&
          (argument < access->slices->begin || argument >= access->slices->end))
        continue;
      field.written |= access->isWrite;
      if (!access->footprint.empty())
        boxes.insert(access->footprint);
    }

    field.footprint.assign(boxes.begin(), boxes.end());
    dropUniformAxes(field);
    fields[{argument, array}] =
        function.front().addArgument(typeOf({nullptr, array}), location);
    binding.fields.push_back(std::move(field));
  }
}

Value Emitter::scalarArgument(const void *key, HostView source) {
  Value &value = scalarArguments[key];
  if (!value) {
    source.name = program.argumentName(source.argument);
    value = function.front().addArgument(isFloat(source.type)
                                             ? Type(builder.getF32Type())
                                             : builder.getI32Type(),
                                         location);
    scalarSources.push_back(std::move(source));
  }
  return value;
}

Slots Emitter::slotsOf(ArrayRef<const Term *> variables) {
  Slots slots;
  // Fields come first, as they do in the signature.
  for (bool wantsFields : {true, false})
    for (auto [index, variable] : llvm::enumerate(variables))
      for (const Array *array : variableUses[variable->word])
        if ((array != nullptr) == wantsFields)
          slots.emplace_back(index, array);
  return slots;
}

SmallVector<Value>
Emitter::carry(ArrayRef<const Term *> terms,
               ArrayRef<std::pair<unsigned, const Array *>> slots) {
  return llvm::map_to_vector(
      slots, [&](auto slot) { return emit(terms[slot.first], slot.second); });
}

void Emitter::define(ArrayRef<const Term *> variables,
                     ArrayRef<std::pair<unsigned, const Array *>> slots,
                     ValueRange values) {
  for (auto [slot, value] : llvm::zip(slots, values))
    scope.variables[{variables[slot.first]->word, slot.second}] = value;
}

void Emitter::emitBody(const Body &body, Block *block,
                       function_ref<void()> begin, function_ref<void()> end) {
  OpBuilder::InsertionGuard restore(builder);
  llvm::SaveAndRestore outer(scope);
  llvm::SaveAndRestore atControl(location);
  builder.setInsertionPointToEnd(block);
  begin();
  emitStatements(body);
  location = atControl.get();
  end();
}

void Emitter::emitControl(const Statement &statement) {
  scope.contents.clear();
  Slots slots = slotsOf(statement.results);
  SmallVector<Type> types = llvm::map_to_vector(slots, [&](auto slot) {
    return typeOf({statement.results[slot.first], slot.second});
  });
  ArrayRef<const Term *> operands = statement.operands;
  auto yield = [&](const Body &body) {
    scf::YieldOp::create(builder, location, carry(body.yields, slots));
  };
  // Counting by ones from a narrow start fits 32 bits for 2^30 counts.
  if (statement.kind != Statement::Kind::If)
    for (auto [index, array] : slots)
      for (const Term *value :
           {operands.take_back(statement.results.size())[index],
            statement.bodies.back().yields[index]})
        checkWidth(value, {narrowRange.low - 1, narrowRange.high + 1});

  Operation *op = nullptr;
  if (statement.kind == Statement::Kind::If) {
    op = scf::IfOp::create(builder, location, types, emit(operands[0]),
                           /*addThenBlock=*/true,
                           /*addElseBlock=*/!slots.empty() ||
                               !statement.bodies[1].statements.empty());
    for (auto [body, region] : llvm::zip(statement.bodies, op->getRegions()))
      if (!region.empty())
        emitBody(body, &region.front(), [] {}, [&] { yield(body); });
  } else if (statement.kind == Statement::Kind::For) {
    const Body &body = statement.bodies[0];
    SmallVector<Value> bounds;
    for (const Term *bound : operands.take_front(3)) {
      checkWidth(bound);
      bounds.push_back(emit(bound));
    }
    auto loop = scf::ForOp::create(
        builder,
        NameLoc::get(builder.getStringAttr(body.arguments[0]->name), location),
        bounds[0], bounds[1], bounds[2], carry(operands.drop_front(3), slots),
        [](OpBuilder &, Location, Value, ValueRange) {});
    op = loop;
    emitBody(
        body, loop.getBody(),
        [&] {
          scope.variables[{body.arguments[0]->word, nullptr}] =
              loop.getInductionVar();
          define(ArrayRef(body.arguments).drop_front(), slots,
                 loop.getRegionIterArgs());
        },
        [&] { yield(body); });
  } else {
    op = scf::WhileOp::create(builder, location, types, carry(operands, slots));
    for (auto [index, body] : llvm::enumerate(statement.bodies)) {
      Block *block = &op->getRegion(index).emplaceBlock();
      block->addArguments(types, SmallVector<Location>(types.size(), location));
      emitBody(
          body, block,
          [&] { define(body.arguments, slots, block->getArguments()); },
          [&] {
            if (index == 1)
              return yield(body);
            Value goesOn = emit(body.yields.back());
            scf::ConditionOp::create(builder, location, goesOn,
                                     carry(body.yields, slots));
          });
    }
  }
  define(statement.results, slots, op->getResults());
}

void Emitter::emitStatements(const Body &body) {
  for (const Statement &statement : body.statements) {
    if (failure)
      return;
    if (statement.kind != Statement::Kind::Read &&
        statement.kind != Statement::Kind::Write &&
        statement.kind != Statement::Kind::Contribute)
      flush();
    location = statement.location;
    if (statement.kind == Statement::Kind::Read)
      emitRead(statement);
    else if (statement.kind == Statement::Kind::Assign)
      emitAssign(statement);
    else if (statement.bodies.empty())
      emitOutput(statement);
    else
      emitControl(statement);
  }
  flush();
}

void Emitter::emitResults(Binding &binding) {
  using Source = Binding::Result::Kind;
  SmallVector<Value> values;
  SmallVector<Attribute> names;
  location = program.function.getLoc();
  for (auto [index, term] : llvm::enumerate(program.body.yields)) {
    if (term->constant() || term->kind == Kind::Argument) {
      binding.results.push_back(
          {term->constant() ? Source::Constant : Source::Argument, term->word});
      continue;
    }
    checkWidth(term);
    binding.results.push_back(
        {term->isPointer ? Source::WaferChoice : Source::Wafer,
         Word(values.size())});
    values.push_back(toCell(emit(term)));
    Attribute name =
        program.function.getResultAttr(index, imported::nameAttribute);
    names.push_back(name ? name : builder.getStringAttr("result"));
  }
  func::ReturnOp::create(builder, location, values);
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(),
                                           ValueRange(values).getTypes()));
  for (auto [index, name] : llvm::enumerate(names))
    function.setResultAttr(index, stencilName, name);
}

Outcome Emitter::run(RaisedKernel &kernel) {
  kernel.module = ModuleOp::create(location);
  builder.setInsertionPointToEnd(kernel.module->getBody());
  function = func::FuncOp::create(builder, location, program.function.getName(),
                                  builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  findUses();
  addArguments(kernel.binding);
  emitStatements(program.body);
  if (!failure)
    emitResults(kernel.binding);
  if (failure)
    return failure;
  size_t operations = 0;
  function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
    else
      ++operations;
  });
  if (operations > limits::mostOperations)
    return refuseLength(function.getLoc(), "the statement has more than " +
                                               Twine(limits::mostOperations) +
                                               " operations");

  // The parts of one array, and values computed from one variable, share names.
  llvm::StringMap<unsigned> taken;
  unsigned position = 0;
  auto name = [&](StringRef wanted) {
    std::string text = wanted.str();
    while (taken[text]++ != 0)
      text = (wanted + "_" + Twine(taken[wanted])).str();
    function.setArgAttr(position++, stencilName, builder.getStringAttr(text));
  };
  for (const Binding::Field &field : kernel.binding.fields)
    name(field.view.name);
  for (const Binding::Scalar &scalar : scalarSources)
    name(scalar.name);
  kernel.needsSmallSizes = program.needsSmallSizes;
  kernel.binding.factors.assign(factors.begin(), factors.end());
  kernel.binding.scalars = std::move(scalarSources);
  return std::nullopt;
}

Outcome emitKernel(Program &program, RaisedKernel &kernel) {
  return Emitter(program).run(kernel);
}

} // namespace wafer::raising
