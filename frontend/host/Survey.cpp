// A survey's statements, variables and markers.

#include "frontend/host/Survey.h"

#include "frontend/host/Surveyor.h"
#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

static Region regionOf(const Region &around, Stmt *statement) {
  Region region{.function = around.function,
                .context = around.context,
                .statements = {statement},
                .annotation = around.annotation,
                .isPart = true};
  region.clauses.singlePrecision = true;
  return region;
}

Surveyor::Surveyor(const Region &around, Stmt *statement,
                   mlir::MLIRContext &context, Sites &sites)
    : region(regionOf(around, statement)), importer(region, context, sites),
      scalars(importer.scalars) {
  // Past this, the statement is taken to touch everything.
  importer.mostSteps = 200'000;
}

mlir::Operation *Surveyor::mark(StringRef name, mlir::TypeRange results,
                                mlir::ValueRange operands) {
  return mlir::func::CallOp::create(scalars.builder, scalars.location, name,
                                    results, operands);
}

mlir::Operation *Surveyor::markTouch(Touch::Kind kind, bool written,
                                     mlir::ValueRange operands) {
  touchesData = true;
  mlir::Operation *op = mark(marker::touch, {}, operands);
  op->setAttr(marker::kind, scalars.builder.getI8IntegerAttr(int8_t(kind)));
  if (written)
    op->setAttr(marker::written, scalars.builder.getUnitAttr());
  return op;
}

Value Surveyor::unknown(QualType type) {
  if (type->isVoidType())
    return Undefined{};
  if (type->isRecordType())
    return Address{.base = 0};
  Scalar value = ScalarBuilder::varying(
      mark(marker::unknown, imported::typeOf(importer.scalarTypeOf(type),
                                             scalars.builder.getContext()))
          ->getResult(0));
  if (Importer::isPointer(type))
    return Address{.base = 0, .offset = value};
  return value;
}

Address Surveyor::scratch() {
  return {.buffer = mark(marker::scratch, scalars.bufferType())->getResult(0)};
}

/// A library call has stored to a local object, from `address` on.
void Surveyor::forgetLocal(const Address &address, QualType type) {
  std::optional<Word> start = scalars.constantOf(address.offset);
  SmallVector<Importer::Leaf> leaves;
  Word size = scalars.constantOf(importer.sizeOf(type)).value_or(1);
  if (start && !type->isIncompleteType())
    importer.collectLeaves(type, 0, leaves);
  for (auto &[cell, value] : importer.state) {
    if (cell.kind != Cell::Kind::Local || cell.object != address.local ||
        cell.offset < start.value_or(0))
      continue;
    const auto *leaf = llvm::find_if(leaves, [&](const Importer::Leaf &leaf) {
      return leaf.offset == (cell.offset - *start) % size;
    });
    value = leaf == leaves.end() ? Untracked{} : unknown(leaf->type);
  }
}

void Surveyor::touch(const Address &address, QualType type, Scalar size,
                     bool written, ArrayRef<Address> handles) {
  if (address.isLocal() && written)
    forgetLocal(address, type);
  // To MPI, null is MPI_BOTTOM, for datatypes that hold whole addresses.
  if (address.isLocal() || (handles.empty() && address == Address{.base = 0}))
    return;
  SmallVector<mlir::Value> operands = {importer.bufferOf(address),
                                       scalars.materialise(address.offset),
                                       scalars.materialise(size)};
  for (const Address &handle : handles)
    operands.append(
        {importer.bufferOf(handle), scalars.materialise(handle.offset)});
  markTouch(handles.empty() ? Touch::Kind::Bytes : Touch::Kind::Message,
            written, operands);
}

void Surveyor::declare(const VarDecl *variable) {
  QualType type = variable->getType();
  const Expr *value = variable->getInit();
  const auto *construction =
      value ? dyn_cast<CXXConstructExpr>(importer.unwrap(value)) : nullptr;
  QualType element = importer.vectorElement(type);
  Address address;
  const auto *surveyed = dyn_cast<DeclStmt>(region.statements.front());
  bool isAlone = surveyed && llvm::is_contained(surveyed->decls(), variable);
  // Such a declaration does nothing. A later statement takes it for a variable
  // like any other, but within this one only a number is surely no field.
  if (variable->isStaticLocal() && !variable->needsDestruction(importer.ast) &&
      (!value ||
       value->isConstantInitializer(importer.ast, /*ForRef=*/false)) &&
      !type.isConstQualified() && (type->isArithmeticType() || isAlone)) {
    importer.frames.back().variables[variable] = scratch();
    return;
  }
  if (!variable->hasLocalStorage() || variable->hasAttr<CleanupAttr>())
    return importer.declare(variable);
  if (isInert(type) && value) {
    use(value);
    address = {.base = 0};
  } else if (type->isArrayType() && !value &&
             importer.ast.getBaseElementType(type)->isArithmeticType()) {
    importer.bindArraySizes(type);
    address = scratch();
  } else if (construction && !element.isNull() && element->isArithmeticType() &&
             llvm::all_of(construction->arguments(), [](const Expr *argument) {
               return argument->getType()->isArithmeticType() ||
                      isa<CXXDefaultArgExpr>(argument);
             })) {
    for (const Expr *argument : construction->arguments())
      if (!isa<CXXDefaultArgExpr>(argument))
        importer.rvalue(argument);
    address = importer.newLocal(variable, variable->getName());
    importer.state[{Cell::Kind::Local, address.local}] = scratch();
  } else {
    return importer.declare(variable);
  }
  importer.frames.back().variables[variable] = address;
}

/// False for a statement that the importer evaluates as usual.
bool Surveyor::takeOver(const Stmt *statement) {
  // Other threads may look at the arrays once this one has met them.
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement);
      directive && !isOpenMPParallelDirective(directive->getDirectiveKind())) {
    markTouch(Touch::Kind::Everything);
    return true;
  }
  if (const auto *leaves = dyn_cast<ReturnStmt>(statement);
      leaves && leaves->getRetValue() &&
      (importer.frames.size() == 1 ||
       isInert(importer.frames.back().function->getReturnType()))) {
    if (isInert(leaves->getRetValue()->getType()))
      use(leaves->getRetValue());
    else
      importer.discard(leaves->getRetValue());
    importer.jump(importer.frames.back().returned, "return");
    return true;
  }
  const auto *declarations = dyn_cast<DeclStmt>(statement);
  if (!declarations ||
      !llvm::all_of(declarations->decls(), llvm::IsaPred<VarDecl>))
    return false;
  for (const Decl *declaration : declarations->decls())
    declare(cast<VarDecl>(declaration));
  return true;
}

/// A statement that cannot be evaluated may touch everything, and so what comes
/// after it on its path no longer matters.
void Surveyor::execute(const Stmt *statement) {
  if (!statement || importer.stopped())
    return;
  State before = importer.state;
  mlir::OpBuilder::InsertPoint place = scalars.builder.saveInsertionPoint();
  if (!takeOver(statement))
    importer.executeNow(statement);
  if (!importer.refusal || importer.restarts)
    return;
  importer.refusal.reset();
  importer.state = std::move(before);
  scalars.builder.restoreInsertionPoint(place);
  markTouch(Touch::Kind::Everything);
  if (const auto *declarations = dyn_cast<DeclStmt>(statement))
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<ValueDecl>(declaration)) {
        importer.frames.back().variables[variable] = scratch();
        if (const auto *parts = dyn_cast<DecompositionDecl>(variable))
          for (const BindingDecl *binding : parts->flat_bindings())
            importer.frames.back().variables[binding] = scratch();
      }
}

/// The scalars at fixed places, which the importer followed as values.
void Surveyor::touchCells() {
  auto mayBeInField = [&](HostId address, ScalarType type) {
    const HostValue &value = scalars.program[address];
    const ValueDecl *variable = value.kind == HostValue::Kind::Root
                                    ? importer.roots[value.word].variable
                                    : nullptr;
    return type != ScalarType::I64 &&
           !(variable && variable->getType()->isScalarType());
  };
  // Those that are in no field matter only to the addresses of other touches.
  for (bool inField : {true, false})
    for (const auto &[cell, host] : importer.hostCells) {
      if (cell.kind != Cell::Kind::Host)
        continue;
      HostValue load = scalars.program[host.load];
      bool written = importer.state.contains(cell);
      if (mayBeInField(cell.object, load.type) != inField ||
          load.operands.size() == 1 || (!inField && !(written && touchesData)))
        continue;
      Scalar guard = scalars.boolean(false);
      for (HostId one : llvm::drop_begin(load.operands))
        guard = scalars.test(Opcode::Or, guard, scalars.host(one));
      markTouch(Touch::Kind::Variable, written,
                {scalars.bufferAt(cell.object),
                 scalars.materialise(scalars.integer(0)),
                 scalars.materialise(scalars.integer(bytesOf(load.type))),
                 scalars.materialise(guard)});
    }
}

std::optional<ImportedKernel> Surveyor::run(llvm::function_ref<void()> body) {
  importer.onExpression = [&](const Expr *expr) { return evaluate(expr); };
  importer.onStatement = [&](const Stmt *statement) {
    if (isRunning)
      return execute(statement);
    llvm::SaveAndRestore running(isRunning, true);
    touchesData = false;
    waits.clear();
    Importer::Frame &frame = importer.frames.back();
    frame.returned = importer.newFlag(this, "returned");
    frame.broke = importer.newFlag(this, "broke");
    frame.continued = importer.newFlag(this, "continued");
    body();
    // The statement leaves no results.
    std::erase_if(importer.state, [](const auto &entry) {
      return entry.first.kind != Cell::Kind::Local;
    });
  };
  auto result = importer.run("survey");
  if (auto *kernel = std::get_if<ImportedKernel>(&result))
    return std::move(*kernel);
  return std::nullopt;
}

std::optional<ImportedKernel> Surveyor::survey() {
  return run([&] {
    execute(region.statements.front());
    if (importer.stopped())
      return;
    mlir::Block *entry = scalars.builder.getInsertionBlock();
    entry->walk([&](mlir::memref::ViewOp view) {
      mlir::OpBuilder::InsertionGuard restore(scalars.builder);
      scalars.builder.setInsertionPoint(view->getNextNode());
      mark(marker::access, {}, view.getResult());
      touchesData = true;
    });
    touchCells();
    if (!touchesData)
      for (mlir::Operation *wait : waits)
        wait->erase();
  });
}

Survey surveyStatement(const Region &region, Stmt *statement,
                       mlir::MLIRContext &context, Sites &sites) {
  Surveyor surveyor(region, statement, context, sites);
  Survey survey;
  if (std::optional<ImportedKernel> kernel = surveyor.survey()) {
    readTouches(*kernel);
    survey = {std::move(kernel->image), std::move(kernel->roots),
              std::move(kernel->closures)};
    survey.image.arguments.clear();
  } else {
    survey.image.program = {{.type = ScalarType::I1, .word = 1}};
    survey.image.touches = {{.guard = 0}};
  }
  survey.callsMpi = surveyor.callsMpi;
  return survey;
}

} // namespace wafer::frontend
