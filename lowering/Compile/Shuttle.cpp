#include "lowering/Compile/Shuttle.h"
#include "lowering/ToCsl/Names.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace wafer;

/// A face that is more of its block than this gains little.
static constexpr int64_t facesInBlock = 4;

static Value wordsOf(OpBuilder &builder, csl::VarOp array) {
  auto pointerTo = [&](Type element) {
    return csl::PointerType::get(builder.getContext(), element);
  };
  Value pointer = csl::AddressOp::create(
      builder, array.getLoc(), pointerTo(array.getType()), array.getSymName());
  return csl::CastOp::create(builder, array.getLoc(),
                             pointerTo(builder.getI32Type()), pointer);
}

/// With an array of one word.
static Manifest::Shuttle build(csl::ModuleOp program,
                               ArrayRef<Manifest::Field> fields) {
  Names names(program);
  Location loc = program.getLoc();
  auto builder = OpBuilder::atBlockEnd(program.getBody());
  auto library =
      csl::ImportOp::create(builder, loc, names.claim("shuttle"), "shuttle.csl",
                            Attribute(), StringAttr());
  auto words =
      csl::VarOp::create(builder, loc, names.claim("shuttle_words"),
                         builder.getI32Type(), builder.getI64IntegerAttr(1));
  SmallVector<Type> types(Manifest::Shuttle::parameters,
                          builder.getIndexType());
  auto entry =
      csl::FuncOp::create(builder, loc, names.claim("move_part"), types);
  for (StringRef name : {words.getSymName(), entry.getSymName()})
    csl::ExportOp::create(builder, loc, name);

  SmallVector<Location> parameters;
  for (StringRef name :
       {"field", "unpacks", "x", "y", "width", "height", "first", "planes",
        "plane_stride", "rows", "row_stride", "columns", "column_stride"})
    parameters.push_back(NameLoc::get(builder.getStringAttr(name), loc));
  Block *body = builder.createBlock(&entry.getBody(), {}, types, parameters);
  Value cells;
  for (auto [number, field] : llvm::enumerate(fields)) {
    Value own =
        wordsOf(builder, program.lookupSymbol<csl::VarOp>(field.symbol));
    if (cells) {
      Value isChosen = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::eq, body->getArgument(0),
          arith::ConstantIndexOp::create(builder, loc, number));
      own = arith::SelectOp::create(builder, loc, isChosen, own, cells);
    }
    cells = own;
  }
  SmallVector<Value> arguments = {cells, wordsOf(builder, words)};
  llvm::append_range(arguments, body->getArguments().drop_front());
  csl::MemberCallOp::create(builder, loc, Type(), library.getSymName(), "move",
                            arguments);
  csl::MemberCallOp::create(builder, loc, Type(), "memcpy",
                            "unblock_cmd_stream", ValueRange());
  csl::ReturnOp::create(builder, loc);
  return {entry.getSymName().str(), words.getSymName().str()};
}

void wafer::addShuttle(Lowered &lowered) {
  Manifest &manifest = lowered.manifest;
  int64_t wanted = 0;
  for (const Manifest::Field &field : manifest.fields)
    if (field.written)
      wanted = std::max(wanted, field.words / facesInBlock);
  if (manifest.tiling || wanted == 0)
    return;

  OwningOpRef<ModuleOp> module = lowered.module->clone();
  auto program = *module->getOps<csl::ModuleOp>().begin();
  Manifest::Shuttle shuttle = build(program, manifest.fields);
  int64_t spare = Target::bytesPerPe - measureMemory(program).bytes();
  if (spare < 0)
    return;
  shuttle.words = std::min(wanted, 1 + spare / Target::bytesPerCell);
  program.lookupSymbol<csl::VarOp>(shuttle.symbol).setLength(shuttle.words);
  manifest.shuttle = shuttle;
  lowered.memory = measureMemory(program);
  lowered.module = std::move(module);
}
