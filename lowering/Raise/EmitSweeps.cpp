// Reads, writes and contributions. Outputs that follow each other over one box
// share a stencil.apply, and so their common subexpressions.

#include "lowering/Raise/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace wafer::raising {

using Kind = Term::Kind;

static bool isOnGrid(const Term *term) {
  return term->kind == Kind::Read &&
         (term->access->array->kind == Array::Kind::Field ||
          term->access->array->kind == Array::Kind::Profile);
}

/// A counter with one value is no longer told from a constant.
static Coordinate settled(Coordinate coordinate) {
  if (coordinate.counter && coordinate.counter->extent() == 1)
    return {nullptr, coordinate.span().begin};
  return coordinate;
}

Value Emitter::contentsOf(const Access *access) {
  Value field = emit(access->pointer, access->array);
  Value &temp = scope.contents[{access->pointer, access->array}];
  if (!temp)
    temp = stencil::LoadOp::create(builder, location, field);
  return temp;
}

Value Emitter::tableIndex(const Access *access, int64_t shift) {
  Terms &terms = program.terms;
  terms.location = location;
  const HostView::Step &step = access->array->view.steps.back();
  Linear index = access->offsets.back()->linear;
  index.add(access->array->movingStart, -1);
  index.constant = (index.constant - step.offset) / step.strides[0] + shift;
  for (auto &[atom, coefficient] : index.atoms)
    coefficient /= step.strides[0];
  const Term *element = terms.fromLinear(index, ScalarType::I32);
  // Inside a sweep the element is fetched whether its guard holds or not.
  if (access->guard->constant() != 1)
    element = terms.select(
        terms.test(
            Opcode::LessUnsigned, element,
            terms.constant(element->type, access->array->bounds[0].size())),
        element, terms.constant(element->type, 0));
  return arith::IndexCastOp::create(builder, location, builder.getIndexType(),
                                    emit(element));
}

void Emitter::emitRead(const Statement &statement) {
  const Access *access = statement.access;
  if (access->array->kind == Array::Kind::Element ||
      !used.contains({statement.operands[0], nullptr}))
    return;
  if (llvm::any_of(pending, [&](Output output) {
        const Access *write = output.statement->access;
        return write && write->array == access->array &&
               mayAlias(write->pointer, access->pointer);
      }))
    flush();
  Value snapshot;
  if (access->array->kind == Array::Kind::Table) {
    Value table = emit(access->pointer, access->array);
    snapshot =
        memref::LoadOp::create(builder, location, table, tableIndex(access));
  } else {
    snapshot = contentsOf(access);
  }
  snapshots[access] = snapshot;
}

std::optional<Emitter::Placement>
Emitter::placementOf(const Contribution &contribution) {
  Placement placement;
  placement.axes.resize(program.rank);
  for (const Term *counter : contribution.domain) {
    if (counter->extent() == 1)
      continue;
    auto axis = program.axisOf.find(counter);
    if (axis == program.axisOf.end() || placement.axes[axis->second].counter) {
      fail(refuseSizes(
          location,
          "'" + counter->name +
              "' moves along no axis of the grid that this "
              "reduction runs over; reduce over one loop for each axis",
          contribution.domain));
      return std::nullopt;
    }
    placement.axes[axis->second].counter = counter;
  }
  // It lies where the write before it does, or else where its first read does.
  SmallVector<const Term *> reads = findTerms(contribution.value, isOnGrid);
  for (auto [axis, own] : llvm::enumerate(placement.axes)) {
    SmallVector<Coordinate> guides;
    if (!pending.empty() && own.counter)
      guides.push_back(pendingPlacement.axes[axis]);
    for (const Term *read : reads)
      if (read->access->footprint[axis].size() != 0)
        guides.push_back(settled(read->access->coordinates[axis]));
    auto *guide = llvm::find_if(
        guides, [&](Coordinate guide) { return guide.counter == own.counter; });
    if (guide != guides.end())
      own = {guide->counter, guide->offset};
    else if (own.counter)
      own.offset = -std::min<int64_t>(0, own.counter->range.low);
    placement.box.push_back(own.span());
  }
  return placement;
}

void Emitter::emitOutput(const Statement &statement) {
  const Access *access = statement.access;
  std::optional<Placement> placement;
  if (!access) {
    if (usedContributions.contains(statement.contribution))
      placement = placementOf(*statement.contribution);
    if (!placement)
      return;
  } else if (access->array->kind == Array::Kind::Table) {
    flush();
    Value value = toCell(emit(statement.operands[0])),
          table = emit(access->pointer, access->array);
    memref::StoreOp::create(builder, location, value, table,
                            tableIndex(access));
    if (access->array->flagsStores)
      memref::StoreOp::create(
          builder, location,
          isFloat(access->type)
              ? constant(access->type, floatWord(access->type, 1))
              : constant(ScalarType::I32, 1),
          table, tableIndex(access, access->array->bounds[0].size() / 2));
    return;
  } else if (!access->wraps.empty()) {
    placement =
        placementOf({.value = statement.operands[0], .domain = access->domain});
    if (!placement)
      return;
  } else {
    placement = {llvm::map_to_vector<3>(access->coordinates, settled),
                 access->footprint};
  }

  bool isScan = access && access->scanCounter;
  auto isSame = [](Coordinate a, Coordinate b) {
    return a.counter == b.counter && a.offset == b.offset;
  };
  if (isScan || !llvm::equal(placement->axes, pendingPlacement.axes, isSame))
    flush();
  pendingPlacement = std::move(*placement);
  pending.push_back({&statement, access ? statement.operands[0]
                                        : statement.contribution->value});
  if (isScan)
    flush();
}

/// A read that stands still while the cell moves, as at a clamped edge, has
/// constant offsets only slice by slice.
SmallVector<Emitter::Placement>
Emitter::slicesOf(ArrayRef<const Term *> reads) {
  constexpr int64_t thickest = 16;
  SmallVector<Placement> slices = {pendingPlacement};
  for (auto [axis, own] : llvm::enumerate(pendingPlacement.axes)) {
    const auto *still = llvm::find_if(reads, [&](const Term *read) {
      return read->access->footprint[axis].size() != 0 &&
             settled(read->access->coordinates[axis]).counter != own.counter;
    });
    if (still == reads.end())
      continue;
    const Access *access = (*still)->access;
    const Term *moving = settled(access->coordinates[axis]).counter;
    if (moving || own.counter->extent() > thickest) {
      bool isComputed =
          llvm::any_of(program.accesses, [&](const Access *other) {
            return other->isWrite && other->array == access->array;
          });
      fail(refuseSizes(
          access->location,
          "this subscript of " + program.quote(access->pointer) +
              " does not move with the cell along '" +
              (moving ? moving : own.counter)->name +
              "', so the element is at no fixed offset from it; " +
              (isComputed ? "the wafer cannot spread a row or column that the "
                            "statement computes, so give this loop a pragma of "
                            "its own, apart from the one that computes it"
                          : "copy the row or column to an array of its own "
                            "before the annotated statement"),
          access->domain));
      return {};
    }
    SmallVector<Placement> thinner;
    for (const Placement &slice : slices)
      for (int64_t index = slice.box[axis].begin; index < slice.box[axis].end;
           ++index)
        thinner.emplace_back(slice).box[axis] = {index, index + 1};
    slices = std::move(thinner);
  }
  return slices;
}

void Emitter::flush() {
  if (pending.empty())
    return;
  llvm::SaveAndRestore atOutput(location, pending.front().statement->location);
  SetVector<const Term *> reads;
  for (Output output : pending)
    reads.insert_range(findTerms(output.value, [&](const Term *term) {
      return isOnGrid(term) && term->onCounters;
    }));
  const Access *write = pending.front().statement->access;
  for (const Term *read : reads) {
    const Access *scan = read->access->scanWrite;
    if (scan && scan != write && !finishedScans.contains(scan))
      fail(refuse(
          read->location,
          "this recurrence in " + program.quote(scan->pointer) +
              " feeds another array earlier in the same loop; the wafer runs "
              "recurrences one array at a time, so split the loop"));
  }
  SmallVector<Placement> slices = slicesOf(reads.getArrayRef());
  if (write && write->scanCounter && slices.size() > 1)
    fail(refuse(location, "this recurrence also reads a fixed row or column; "
                          "copy that to an array of its own"));
  addGhosts(reads.getArrayRef());
  if (!failure)
    for (const Placement &slice : slices)
      emitApply(slice, reads.getArrayRef());

  for (Output output : std::exchange(pending, {}))
    if (const Access *stored = output.statement->access)
      for (auto &[use, temp] : scope.contents)
        if (use.second == stored->array && mayAlias(use.first, stored->pointer))
          temp = nullptr;
  // Whoever uses the recurrence's reads from here on sees its results.
  if (write && write->scanCounter) {
    finishedScans.insert(write);
    for (const Access *read : program.accesses)
      if (read->scanWrite == write) {
        Value temp = contentsOf(read);
        snapshots[read] = temp;
      }
  }
}

void Emitter::emitApply(const Placement &placement,
                        ArrayRef<const Term *> reads) {
  const Access *first = pending.front().statement->access;
  const Access *scan = first && first->scanCounter ? first : nullptr;
  SetVector<Value> inputs;
  if (scan)
    inputs.insert(contentsOf(scan));
  for (const Term *read : reads)
    if (!scan || read->access->scanWrite != scan)
      inputs.insert(snapshots.lookup(read->access));
  stencil::Box box;
  for (Span span : placement.box)
    box.push_back({span.begin, span.end});
  SmallVector<Type> types;
  for (Output output : pending)
    types.push_back(stencil::TempType::get(box, isFloat(output.value->type)
                                                    ? Type(builder.getF32Type())
                                                    : builder.getI32Type()));

  auto apply =
      stencil::ApplyOp::create(builder, location, types, inputs.getArrayRef());
  if (scan) {
    for (auto [axis, coordinate] : llvm::enumerate(scan->coordinates))
      if (coordinate.counter == scan->scanCounter)
        apply.setScanAxis(axis);
    apply.setScanBackward(scan->scanCounter->countsDown);
  }
  {
    Cell body(placement, apply, scan);
    llvm::SaveAndRestore inBody(cell, &body);
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPointToEnd(apply.getBody());
    SmallVector<Value> values;
    for (Output output : pending) {
      values.push_back(toCell(emit(output.value)));
      if (const Contribution *contribution = output.statement->contribution)
        values.back() = ordered(*contribution, values.back());
    }
    stencil::ReturnOp::create(builder, location, values);
  }
  for (auto [output, temp] : llvm::zip(pending, apply.getResults())) {
    const Access *access = output.statement->access;
    if (!access) {
      temps[output.statement->contribution].push_back(temp);
      placements[output.statement->contribution] = placement;
    } else if (!access->wraps.empty()) {
      storeWrapped(temp, *access, placement);
    } else {
      stencil::StoreOp::create(builder, output.statement->location, temp,
                               emit(access->pointer, access->array));
    }
  }
}

Value Emitter::emitAccess(const Term *read) {
  const Access *access = read->access;
  if (access->array->kind == Array::Kind::Element) {
    HostView source = access->array->view;
    source.argument = *access->array->arguments.begin();
    return fromCell(scalarArgument(access->array, source), read->type);
  }
  Value snapshot = snapshots.lookup(access);
  if (access->array->kind == Array::Kind::Table)
    return fromCell(snapshot, read->type);
  if (!cell) {
    SmallVector<Value> indices;
    for (Span span : access->footprint)
      indices.push_back(constant(ScalarType::I32, span.begin));
    Type element = cast<stencil::TempType>(snapshot.getType()).getElementType();
    return fromCell(stencil::ExtractOp::create(builder, location, element,
                                               snapshot, indices),
                    read->type);
  }

  std::vector<int64_t> offsets;
  for (auto [axis, own] : llvm::enumerate(cell->placement.axes)) {
    Coordinate coordinate = settled(access->coordinates[axis]);
    if (access->footprint[axis].size() == 0)
      offsets.push_back(0);
    else
      offsets.push_back(
          coordinate.offset -
          (coordinate.counter ? own.offset : cell->placement.box[axis].begin));
  }
  OperandRange inputs = cell->apply.getInputs();
  unsigned input = cell->scanWrite && access->scanWrite == cell->scanWrite
                       ? 0
                       : llvm::find(inputs, snapshot) - inputs.begin();
  Value &value = cell->accesses[{input, offsets}];
  if (!value)
    value = stencil::AccessOp::create(
        builder, location, cell->apply.getBody()->getArgument(input), offsets);
  return fromCell(value, read->type);
}

Value Emitter::emitIndex(const Term *counter) {
  if (counter->extent() == 1)
    return constant(ScalarType::I32, counter->range.low);
  if (cell)
    for (auto [axis, own] : llvm::enumerate(cell->placement.axes)) {
      if (own.counter != counter)
        continue;
      Value index = stencil::IndexOp::create(builder, location,
                                             builder.getI32Type(), axis);
      return own.offset == 0
                 ? index
                 : create(Opcode::Sub, ScalarType::I32,
                          {index, constant(ScalarType::I32, own.offset)});
    }
  return fail(
      refuse(location,
             "'" + counter->name +
                 "' is used here, but it moves along no axis of the grid; "
                 "compute this from the counters that index the arrays",
             counter));
}

} // namespace wafer::raising
