#include "lowering/Compile/Describe.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Prepare/Statement.h"
#include "lowering/ToCsl/Program.h"

using namespace mlir;
using namespace wafer;

static Manifest::Type manifestTypeOf(Type type) {
  return type.isF32() ? Manifest::Type::F32 : Manifest::Type::I32;
}

static void placeField(Manifest::Field &field, stencil::BoxRef box,
                       const Grid &grid, ArrayRef<int64_t> sourceAxes) {
  Shape block = grid.blockOf(box);
  Shape storage = grid.storageOf(box), start = grid.blockStartOf(box);
  Shape strides = {storage[1] * storage[2], storage[2], 1};
  field.words = cellsIn(storage);
  field.offset = start[0] * strides[0] + start[1] * strides[1];
  for (int64_t source = 0; source < 3; ++source) {
    size_t axis = llvm::find(sourceAxes, source) - sourceAxes.begin();
    if (axis == 3 || box[axis].isUniform())
      continue;
    Manifest::Axis placed{
        box[axis].lower, box[axis].upper, Manifest::Across::None,
        box[axis].lower, block[axis],     strides[axis]};
    if (axis < 2) {
      placed.origin = grid.axes[axis].origin;
      placed.across = axis == 1   ? Manifest::Across::Y
                      : grid.fold ? Manifest::Across::Line
                                  : Manifest::Across::X;
    }
    field.axes.push_back(placed);
  }
}

static void placeTable(Manifest::Field &field, MemRefType table) {
  field.words = table.getNumElements();
  for (auto [size, stride] :
       llvm::zip(table.getShape(), table.getStridesAndOffset().first))
    field.axes.push_back({0, size, Manifest::Across::None, 0, size, stride});
}

static std::string textOf(Attribute name, const Twine &fallback) {
  auto text = dyn_cast_or_null<StringAttr>(name);
  return text ? text.str() : fallback.str();
}

static std::optional<double> numberOf(Attribute attribute) {
  if (auto number = dyn_cast_or_null<FloatAttr>(attribute))
    return number.getValueAsDouble();
  if (auto number = dyn_cast_or_null<IntegerAttr>(attribute))
    return number.getValue().getSExtValue();
  return std::nullopt;
}

Manifest wafer::describeKernel(func::FuncOp kernel) {
  Grid grid = *Grid::around(kernel);
  Manifest manifest;
  manifest.kernel = kernel.getName();
  manifest.width = grid.width();
  manifest.height = grid.height();
  for (auto [number, argument] : llvm::enumerate(kernel.getArguments())) {
    std::string name = textOf(kernel.getArgAttr(number, stencil::nameAttribute),
                              "argument" + Twine(number));
    Type type = argument.getType();
    if (!isa<stencil::FieldType, MemRefType>(type)) {
      manifest.scalars.push_back(
          {name, manifestTypeOf(type),
           numberOf(kernel.getArgAttr(number, suggestedAttribute))});
      continue;
    }
    Manifest::Field &field = manifest.fields.emplace_back();
    field.name = name;
    for (Operation &op : kernel.front()) {
      field.read |= mayRead(&op, argument);
      field.written |= mayWrite(&op, argument);
    }
    if (auto cells = dyn_cast<stencil::FieldType>(type)) {
      field.type = manifestTypeOf(cells.getCellType());
      placeField(field, cells.getBox(), grid,
                 kernel->getAttrOfType<DenseI64ArrayAttr>(sourceAxesAttribute));
    } else {
      field.type = manifestTypeOf(getElementTypeOrSelf(type));
      placeTable(field, cast<MemRefType>(type));
    }
  }
  for (auto [number, type] : llvm::enumerate(kernel.getResultTypes()))
    manifest.results.push_back(
        {textOf(kernel.getResultAttr(number, stencil::nameAttribute),
                "result" + Twine(number)),
         manifestTypeOf(type)});
  return manifest;
}

void wafer::describeExports(Manifest &manifest, csl::ModuleOp program) {
  manifest.entry = Program::entryName;
  // The arguments are exported first, in order.
  for (auto [field, exported] :
       llvm::zip(manifest.fields, program.getBody()->getOps<csl::ExportOp>())) {
    field.symbol = exported.getSymbol();
    auto lead = int64_t(
        program.lookupSymbol<csl::VarOp>(field.symbol).getLead().value_or(0));
    field.offset += lead;
    field.words += lead;
  }
}

/// Bytes of code, by the few sizes that are public, rounded up.
static int64_t codeOf(Operation *op) {
  if (op->getNumResults() == 1 && csl::isComptime(op->getResult(0)))
    return 0;
  return TypeSwitch<Operation *, int64_t>(op)
      .Case([](csl::ImportOp import) {
        return llvm::StringSwitch<int64_t>(import.getPath())
            .Case("reduce.csl", 0)
            .Case("halo.csl", 120)
            .Case("shuttle.csl", 320)
            .Case("stream.csl", 0)
            .Default(140);
      })
      .Case([](csl::MemberCallOp call) {
        if (call.getSymbol() == "reduce")
          return 300;
        return call.getMember().starts_with("shift") ||
                       call.getMember() == "send"
                   ? 64
                   : 20;
      })
      .Case([](csl::BuiltinOp) { return 20; })
      .Case([](csl::DsdOp) { return 16; })
      .Case([](LoopLikeOpInterface loop) {
        return 24 + 16 * int64_t(loop.getInits().size());
      })
      .Case<arith::SelectOp, arith::CmpFOp, arith::MaxNumFOp, arith::MinNumFOp,
            arith::MaxSIOp, arith::MinSIOp, arith::ExtUIOp>(
          [](Operation *) { return 24; })
      .Default(int64_t(8));
}

SmallVector<MemoryUse> wafer::listMemory(csl::ModuleOp program) {
  SmallVector<MemoryUse> uses;
  int64_t scalars = 0, code = 0;
  for (auto global : program.getBody()->getOps<csl::VarOp>()) {
    uint64_t alignment = global.getLead() ? Target::bankPeriod : 0;
    if (std::optional<uint64_t> length = global.getLength())
      uses.push_back({global.getSymName(),
                      int64_t(*length + alignment) * Target::bytesPerCell,
                      /*isArray=*/true});
    else
      scalars += Target::bytesPerCell;
  }
  program.walk([&](Operation *op) { code += codeOf(op); });
  uses.append({{"scalars and pointers", scalars},
               {MemoryTable::code, code},
               {MemoryTable::system, Target::systemBytes}});
  return uses;
}

MemoryTable wafer::measureMemory(csl::ModuleOp program) {
  MemoryTable memory;
  for (MemoryUse use : listMemory(program))
    memory.add(use.name, use.bytes);
  return memory;
}
