// Loads and stores.
//
// A scalar at a fixed place is a cell, which is followed as a value. An element
// that a counter picks is a memref access, and so is any other element of an
// array that the statement stores to. The launch checks that no cell lies in
// such an array.

#include "frontend/import/Importer.h"

#include "lowering/Raise/ImportedForm.h"
#include "lowering/Raise/Limits.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include <numeric>

using namespace clang;

namespace wafer::frontend {

static constexpr llvm::StringLiteral punningAdvice =
    "' is used as two different types; use one type throughout";
static constexpr llvm::StringLiteral volatileAdvice =
    "' is volatile or atomic, but the wafer works on a copy of it; drop the "
    "qualifier, or copy the data before the annotated statement";

Value Importer::valueOf(Cell cell) {
  if (auto found = state.find(cell); found != state.end())
    return found->second;
  if (cell.kind == Cell::Kind::Local)
    return Undefined{};
  return hostCells.at(cell).initial;
}

StringRef Importer::nameOf(Cell cell) {
  return cell.kind == Cell::Kind::Local ? localNames[cell.object]
                                        : hostCells.at(cell).name;
}

Cell Importer::hostCell(const Address &address, QualType type) {
  Cell cell{Cell::Kind::Host, hostValueOf(address).host};
  // A variable is always there to be read.
  bool isVariable =
      scalars.program[cell.object].kind == HostValue::Kind::Root &&
      !roots[scalars.program[cell.object].word].sizeDepth;
  Scalar loaded =
      scalars.load(cell.object, scalarTypeOf(type),
                   (isVariable ? scalars.boolean(true) : guard).host);
  auto [position, isNew] = hostCells.try_emplace(cell);
  HostCell &host = position->second;
  if (!isNew) {
    if (host.load != loaded.host)
      fail("'" + address.name + punningAdvice);
    return cell;
  }
  host = {loaded, loaded.host, address.name};
  notes[loaded.host].name = address.name;
  auto constant = constantCells.find(cell.object);
  if (isPointer(type))
    host.initial = hostAddress(loaded, address.name);
  else if (constant != constantCells.end() &&
           constant->second.type == loaded.type)
    host.initial = constant->second;
  return cell;
}

/// `a[0]` and `a[n - 1]` may be one element, which must then be one cell: the
/// first that was met. Past a few, the launch finds them to overlap.
Value Importer::accessCell(const Address &address, QualType type,
                           llvm::function_ref<Value(Cell)> access,
                           size_t next) {
  constexpr size_t mostCompared = 8;
  if (!address.isElement || isPointer(type) ||
      !assignedBases.contains(address.base))
    return access(hostCell(address, type));
  std::vector<Scalar> &met = fixedElements[{address.base, scalarTypeOf(type)}];
  if (met.size() < mostCompared && !llvm::is_contained(met, address.offset))
    met.push_back(address.offset);
  if (next == met.size() || met[next] == address.offset)
    return access(hostCell(address, type));
  Address twin = address;
  twin.offset = met[next];
  return choose(
      this, scalars.test(Opcode::Equal, twin.offset, address.offset),
      [&] { return access(hostCell(twin, type)); },
      [&] { return accessCell(address, type, access, next + 1); });
}

std::optional<Cell> Importer::localCell(const Address &address) {
  std::optional<Word> offset = scalars.constantOf(address.offset);
  if (!offset) {
    unrollToFix(address.offset.value,
                "local array '" + address.name +
                    "' is indexed by a value that is not a constant; index it "
                    "only in loops of at most " +
                    Twine(mostUnrolledIterations) +
                    " iterations with constant bounds, or declare it before "
                    "the annotated statement");
    return std::nullopt;
  }
  Cell cell{Cell::Kind::Local, address.local, *offset};
  if (state.contains(cell))
    return cell;
  fail("this access lies outside '" + address.name +
       "', or after the end of its life");
  return std::nullopt;
}

static bool isElementOf(const std::set<HostId> &bases, const Address &address) {
  return address.isElement && bases.contains(address.base);
}

void Importer::learn(std::set<HostId> &bases, const Address &address) {
  for (HostId base : address.possibleBases())
    learned |= bases.insert(base).second;
}

/// A load of an array element among the ops that compute `value`.
static mlir::memref::LoadOp findLoad(mlir::Value value) {
  llvm::SetVector<mlir::Value> values;
  values.insert(value);
  for (size_t i = 0; i < values.size(); ++i) {
    mlir::Operation *op = values[i].getDefiningOp();
    if (auto load = dyn_cast_or_null<mlir::memref::LoadOp>(op))
      return load;
    if (op)
      values.insert_range(op->getOperands());
  }
  return nullptr;
}

mlir::Value Importer::viewElement(const Address &address, QualType type) {
  if (type->isSpecificBuiltinType(BuiltinType::Double) && !stopped() &&
      !region.clauses.singlePrecision) {
    fail("'" + address.name +
         "' holds doubles, which the wafer does not have; use float, or allow "
         "computing in float with 'precision(f32)' or --wafer-precision=f32");
    refusal->suggestsPrecision = true;
  }
  // A body is evaluated several times in a pass. Raise has the exact limit.
  constexpr size_t mostEvaluations = 8;
  if (++accesses > mostEvaluations * limits::mostAccesses)
    fail("the statement reads and writes too many elements, which is more code "
         "than a PE can hold; split the statement among several pragmas");
  mlir::Value offset = scalars.materialise(address.offset);
  if (mlir::memref::LoadOp load = findLoad(offset))
    unrollToFix(
        load.getMemRef(),
        "the index into '" + address.name +
            "' is itself read from an array; a stencil needs each neighbour at "
            "a fixed offset from the cell, so compute the index from the loop "
            "counters, or look the values up into an array of their own before "
            "the annotated statement; a "
            "table that is only read may be declared with at most " +
            Twine(longestLookup) + " elements",
        /*mayNest=*/false);
  learn(arrays, address);

  mlir::Type cell = isPointer(type) ? scalars.bufferType()
                                    : imported::typeOf(scalarTypeOf(type),
                                                       builder.getContext());
  offset = mlir::arith::IndexCastOp::create(builder, scalars.location,
                                            builder.getIndexType(), offset);
  return mlir::memref::ViewOp::create(
      builder, scalars.location, mlir::MemRefType::get({}, cell),
      bufferOf(address), offset, mlir::ValueRange());
}

Value Importer::loadElement(const Address &address, QualType type) {
  mlir::Value loaded = mlir::memref::LoadOp::create(builder, scalars.location,
                                                    viewElement(address, type),
                                                    mlir::ValueRange());
  if (!isPointer(type))
    return ScalarBuilder::varying(loaded);
  Address pointer{.buffer = loaded, .name = address.name};
  if (address.offset.isInvariant())
    for (HostId base : address.possibleBases()) {
      HostId slot = scalars.add(scalars.host(base), address.offset).host;
      pointer.choices.insert(
          scalars.load(slot, ScalarType::I64, guard.host).host);
    }
  return pointer;
}

/// The pair of numbers for which `offset` is `first + k * stride`.
static std::pair<int64_t, int64_t> strideOf(const ScalarBuilder &scalars,
                                            Scalar offset) {
  if (std::optional<Word> known = scalars.constantOf(offset))
    return {*known, 0};
  auto definition = scalars.definitionOf(offset);
  if (definition && definition->opcode == Opcode::Mul)
    return {0, scalars.constantOf(definition->operands[1]).value_or(1)};
  if (!definition || definition->opcode != Opcode::Add)
    return {0, 1};
  auto [a, m] = strideOf(scalars, definition->operands[0]);
  auto [b, n] = strideOf(scalars, definition->operands[1]);
  return {a + b, std::gcd(m, n)};
}

/// `coefficient[material[i]]`, as a choice among all elements of a small table.
std::optional<Scalar> Importer::lookUp(const Address &address, QualType type) {
  if (isPointer(type) || scalars.constantOf(address.offset) ||
      (!address.isLocal() &&
       (address.offset.isInvariant() || address.base == noHostValue ||
        address.declaredBytes == 0 || writtenArrays.contains(address.base))))
    return std::nullopt;
  auto [first, stride] = strideOf(scalars, address.offset);
  if (stride < bytesOf(scalarTypeOf(type)))
    return std::nullopt;
  // `levels[t % 2].width` may be a size, so it must not stay an element.
  constexpr int64_t mostLevels = 4;
  bool isOfLevel = !address.isLocal() && type->isIntegerType() &&
                   stride > bytesOf(scalarTypeOf(type)) &&
                   address.declaredBytes <= mostLevels * stride;
  // Else a counter, or a constant table of offsets, is better unrolled.
  llvm::SetVector<mlir::Value> sources;
  if (address.offset.value && !isOfLevel)
    sources.insert(address.offset.value);
  for (size_t i = 0; i < sources.size(); ++i) {
    mlir::Operation *op = sources[i].getDefiningOp();
    auto argument = dyn_cast<mlir::BlockArgument>(sources[i]);
    if (argument && scalars.hostValueOf(argument) == noHostValue)
      return std::nullopt;
    if (auto view = dyn_cast_or_null<mlir::memref::ViewOp>(op)) {
      if (constantCells.contains(scalars.hostValueOf(view.getSource())))
        return std::nullopt;
    } else if (op) {
      sources.insert_range(op->getOperands());
    }
  }

  SmallVector<int64_t> offsets;
  for (int64_t offset = llvm::mod(first, stride);
       address.isLocal()
           ? state.contains({Cell::Kind::Local, address.local, offset})
           : offset < address.declaredBytes;
       offset += stride) {
    if (offsets.size() == longestLookup)
      return std::nullopt;
    offsets.push_back(offset);
  }
  std::optional<Scalar> chosen;
  Scalar wanted = scalars.convert(address.offset, ScalarType::I32);
  for (int64_t offset : offsets) {
    Address candidate = address;
    candidate.offset = scalars.integer(offset);
    Scalar value = asScalar(load(candidate, type));
    if (stopped())
      break;
    Scalar isThis = scalars.test(Opcode::Equal, wanted,
                                 scalars.constant(ScalarType::I32, offset));
    chosen = chosen ? scalars.select(isThis, value, *chosen) : value;
  }
  return chosen;
}

/// Objects that are swapped through pointers nearly always agree in their sizes
/// and coefficients.
Scalar Importer::assumeEqual(ArrayRef<Value> values, StringRef name) {
  Scalar first = asScalar(values.front());
  for (const Value &value : values) {
    Scalar other = asScalar(value);
    if (!other.isInvariant())
      return asScalar(
          fail("'" + name +
               "' changes, and is read through a pointer that changes too; "
               "keep it in a variable of its own"));
    if (other != first)
      assume(
          scalars.test(isFloat(first.type) ? Opcode::FloatEqual : Opcode::Equal,
                       first, other),
          "'" + name + "' differs between the objects that the loop visits");
  }
  return first;
}

Value Importer::load(const Address &address, QualType type) {
  if (type.isVolatileQualified() || type->isAtomicType())
    fail("'" + address.name + volatileAdvice);
  if (stopped())
    return Undefined{};

  Value value;
  if (std::optional<Scalar> chosen = lookUp(address, type)) {
    value = *chosen;
  } else if (address.isLocal()) {
    if (std::optional<Cell> cell = localCell(address))
      value = valueOf(*cell);
  } else if (address.isInvariant() &&
             !isElementOf(isPointer(type) || region.keepsElements
                              ? arrays
                              : writtenArrays,
                          address)) {
    value = accessCell(address, type, [&](Cell cell) {
      if (!assigned.contains(cell))
        readFirst.insert(cell);
      return valueOf(cell);
    });
  } else if (!address.isElement && !isPointer(type) &&
             address.offset.isInvariant() && !address.choices.empty()) {
    SmallVector<Value> values;
    for (HostId base : address.choices)
      values.push_back(
          load({.base = base, .offset = address.offset, .name = address.name},
               type));
    value = assumeEqual(values, address.name);
  } else {
    value = loadElement(address, type);
  }

  if (std::holds_alternative<Untracked>(value) &&
      boundExtremes.contains(address.local))
    return fail(
        "this refers to an argument of std::min, std::max or std::clamp, which "
        "may have changed since; declare the variable without '&'");
  if (std::holds_alternative<Undefined>(value) && !isPointer(type))
    return scalars.constant(scalarTypeOf(type), 0);
  if (const auto *number = std::get_if<Scalar>(&value);
      number && number->type != scalarTypeOf(type))
    return fail("'" + address.name + punningAdvice);
  return value;
}

/// Such a copy is out of date once an object that is older has changed.
void Importer::forgetExtremes(const Address &changed) {
  if (boundExtremes.empty())
    return;
  for (LocalId local : llvm::reverse(liveLocals)) {
    if (local == changed.local)
      return;
    if (boundExtremes.contains(local))
      state[{Cell::Kind::Local, local}] = Untracked{};
  }
}

void Importer::store(const Address &address, QualType type, Value value) {
  if (type.isVolatileQualified() || type->isAtomicType())
    fail("'" + address.name + volatileAdvice);
  if (stopped())
    return;
  forgetExtremes(address);
  if (address.isLocal()) {
    if (std::optional<Cell> cell = localCell(address))
      state[*cell] = std::move(value);
  } else if (address.isInvariant() && !isElementOf(arrays, address)) {
    if (address.isElement && !isPointer(type))
      learn(assignedBases, address);
    accessCell(address, type, [&](Cell cell) {
      assigned.insert(cell);
      state[cell] = value;
      return Undefined{};
    });
  } else if (needsHost) {
    fail("a store cannot be taken back");
  } else if (isPointer(type)) {
    fail("this assigns a pointer in '" + address.name +
         "' at a place that varies; the wafer can swap whole arrays, but not "
         "their rows");
  } else {
    learn(writtenArrays, address);
    mlir::Value stored = scalars.materialise(asScalar(value));
    mlir::memref::StoreOp::create(builder, scalars.location, stored,
                                  viewElement(address, type),
                                  mlir::ValueRange());
  }
}

void Importer::forEachElement(const Address &array, Scalar count,
                              llvm::function_ref<void(Scalar)> body,
                              bool backward) {
  std::optional<Word> known = scalars.constantOf(count);
  if (known &&
      (array.isLocal() || (*known <= fewElements && !array.isElement))) {
    for (Word i = 0; i < *known && !stopped(); ++i)
      body(scalars.integer(backward ? *known - 1 - i : i));
    return;
  }
  if (needsHost)
    return void(fail("a sweep is a kernel of its own"));
  // A loop that counts down has its counter negated.
  Scalar zero = scalars.integer(0), one = scalars.integer(1);
  mlir::Value first =
      scalars.materialise(backward ? scalars.sub(one, count) : zero);
  mlir::Value end = scalars.materialise(backward ? one : count);
  auto loop = mlir::scf::ForOp::create(builder, scalars.location, first, end,
                                       scalars.materialise(one));
  mlir::OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Scalar counter = ScalarBuilder::varying(loop.getInductionVar());
  body(backward ? scalars.sub(zero, counter) : counter);
}

void Importer::forEachPart(const Address &a, const Address &b, QualType type,
                           void (Importer::*visit)(const Address &,
                                                   const Address &, QualType)) {
  if (const ConstantArrayType *array = ast.getAsConstantArrayType(type)) {
    QualType inner = array->getElementType();
    Address first = decay(a), second = decay(b);
    return forEachElement(b.isLocal() ? b : a,
                          scalars.integer(array->getSExtSize()), [&](Scalar i) {
                            (this->*visit)(element(first, i, inner),
                                           element(second, i, inner), inner);
                          });
  }
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record)
    return void(fail("this array has no constant size; copy it in a loop"));
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record)) {
    if (derived->isLambda() && !b.isLocal())
      closures.insert(derived);
    for (const CXXBaseSpecifier &base : derived->bases()) {
      int64_t offset = offsetOfBase(derived, base.getType());
      (this->*visit)(advance(a, offset), advance(b, offset), base.getType());
    }
  }
  for (const FieldDecl *field : record->fields())
    if (!field->isZeroSize(ast))
      (this->*visit)(memberAddress(a, field), memberAddress(b, field),
                     field->getType());
}

void Importer::copy(const Address &to, const Address &from, QualType type) {
  if (QualType inner = vectorElement(type); !inner.isNull())
    assignVector(to, from, inner);
  else if (isAggregate(type))
    forEachPart(to, from, type, &Importer::copy);
  else
    store(to, type, load(from, type));
}

void Importer::zeroRows(const Address &address, QualType type) {
  const ConstantArrayType *array = ast.getAsConstantArrayType(type);
  if (!array)
    return zero(address, type);
  QualType inner = array->getElementType();
  forEachElement(address, scalars.integer(array->getSExtSize()), [&](Scalar i) {
    zeroRows(element(address, i, inner), inner);
  });
}

void Importer::zero(const Address &address, QualType type) {
  SmallVector<Leaf> leaves;
  if (!collectLeaves(type, 0, leaves))
    fail("this object is too large to clear as a whole; clear it in a loop");
  for (const Leaf &leaf : leaves)
    store(advance(address, leaf.offset), leaf.type,
          isPointer(leaf.type)
              ? Value(Address{.base = 0})
              : Value(scalars.constant(scalarTypeOf(leaf.type), 0)));
}

} // namespace wafer::frontend
