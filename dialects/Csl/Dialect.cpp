// The csl dialect's registration, syntax and verifiers.

#include "dialects/Csl/Csl.h"
#include "dialects/Target/Target.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace wafer::csl;

#include "dialects/Csl/Dialect.cpp.inc"
#include "dialects/Csl/Enums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "dialects/Csl/Types.cpp.inc"

#define GET_OP_CLASSES
#include "dialects/Csl/Ops.cpp.inc"

void CslDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/Csl/Types.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/Csl/Ops.cpp.inc"
      >();
}

bool wafer::csl::isComptime(Value value) {
  Operation *op = value.getDefiningOp();
  return op &&
         (isa<ParamValueOp, MemberValueOp, AddressOp, DsdOp>(op) ||
          isa_and_present<arith::ArithDialect>(op->getDialect())) &&
         llvm::all_of(op->getOperands(), isComptime);
}

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  auto buildType = [](Builder &builder, ArrayRef<Type> arguments,
                      ArrayRef<Type> results,
                      function_interface_impl::VariadicFlag, std::string &) {
    return builder.getFunctionType(arguments, results);
  };
  return function_interface_impl::parseFunctionOp(
      parser, state, /*allowVariadic=*/false,
      getFunctionTypeAttrName(state.name), buildType,
      getArgAttrsAttrName(state.name), getResAttrsAttrName(state.name));
}

void FuncOp::print(OpAsmPrinter &printer) {
  function_interface_impl::printFunctionOp(
      printer, *this, /*isVariadic=*/false, getFunctionTypeAttrName(),
      getArgAttrsAttrName(), getResAttrsAttrName());
}

LogicalResult FuncOp::verify() {
  return getResultTypes().empty() ? success()
                                  : emitOpError("may not return a value");
}

LogicalResult TaskOp::verify() {
  if (!wafer::Target::isFreeTaskId(getId()))
    return emitOpError("takes the reserved ID ") << getId();
  for (TaskOp other : (*this)->getBlock()->getOps<TaskOp>())
    if (other->isBeforeInBlock(*this) && other.getId() == getId())
      return emitOpError("shares its ID with @") << other.getSymName();
  return success();
}

bool DsdOp::isMem1d() {
  std::optional<int64_t> stride = getConstantIntValue(getStrides().front());
  return getStrides().size() == 1 && stride && llvm::isInt<8>(*stride);
}

LogicalResult DsdOp::verify() {
  if (getExtents().empty() || getExtents().size() > 4)
    return emitOpError("has one to four dimensions");
  if (!isMem1d() && !(llvm::all_of(getExtents(), isComptime) &&
                      llvm::all_of(getStrides(), isComptime)))
    return emitOpError("needs a mem4d_dsd's extents and strides at compile "
                       "time");
  return success();
}

LogicalResult BuiltinOp::verify() {
  // D for a descriptor and s for a scalar, as Cerebras' documentation has it.
  std::string form;
  for (Type source : getSources().getTypes())
    form += isa<DsdType>(source) ? 'D' : 's';
  SmallVector<StringRef> forms;
  if (getBuiltin() == Builtin::Fmacs)
    forms = {"DDs"};
  else if (getBuiltin() >= Builtin::Fadds)
    forms = {"DD", "Ds", "sD"};
  else
    forms = {"D", "s"};
  if (!llvm::is_contained(forms, form))
    return emitOpError("has no form with the sources ")
           << form << "; it takes " << llvm::join(forms, " or ");
  return success();
}

/// The declaration of kind `Declaration` that `user` names, or null after an
/// error.
template <typename Declaration>
static Declaration resolve(Operation *user, FlatSymbolRefAttr symbol,
                           SymbolTableCollection &tables) {
  auto found = tables.lookupNearestSymbolFrom<Declaration>(user, symbol);
  if (!found)
    user->emitOpError("needs ")
        << symbol << " to be a " << Declaration::getOperationName();
  return found;
}

static LogicalResult verifyGlobal(Operation *user, FlatSymbolRefAttr symbol,
                                  SymbolTableCollection &tables, Type type,
                                  bool isArray) {
  auto global = resolve<VarOp>(user, symbol, tables);
  if (!global)
    return failure();
  if (global.getType() != type || global.getLength().has_value() != isArray)
    return user->emitOpError("needs ")
           << symbol << " to be " << (isArray ? "an array of " : "one ")
           << type;
  return success();
}

LogicalResult LayoutOp::verifySymbolUses(SymbolTableCollection &tables) {
  auto program = resolve<wafer::csl::ModuleOp>(*this, getProgramAttr(), tables);
  if (!program)
    return failure();
  for (WindowOp window : getBody()->getOps<WindowOp>())
    for (StringAttr name : {window.getStartAttr(), window.getCountAttr()})
      if (!tables.lookupSymbolIn<ParamOp>(program, name))
        return window.emitOpError("sets ") << name << ", which is no parameter";
  return success();
}

LogicalResult ImportOp::verifySymbolUses(SymbolTableCollection &tables) {
  if (!getParameters())
    return success();
  WalkResult walk = getParameters()->walk([&](FlatSymbolRefAttr symbol) {
    if (isa_and_present<ParamOp, TaskOp>(
            tables.lookupNearestSymbolFrom(*this, symbol)))
      return WalkResult::advance();
    emitOpError("needs ") << symbol << " to be a parameter or a task";
    return WalkResult::interrupt();
  });
  return failure(walk.wasInterrupted());
}

LogicalResult ExportOp::verifySymbolUses(SymbolTableCollection &tables) {
  Operation *exported = tables.lookupNearestSymbolFrom(*this, getSymbolAttr());
  auto global = dyn_cast_or_null<VarOp>(exported);
  if (isa_and_present<FuncOp>(exported) || (global && global.getLength()))
    return success();
  return emitOpError("needs an array or a function");
}

LogicalResult ParamValueOp::verifySymbolUses(SymbolTableCollection &tables) {
  auto param = resolve<ParamOp>(*this, getSymbolAttr(), tables);
  if (!param)
    return failure();
  return param.getType() == getType()
             ? success()
             : emitOpError("needs the type of its parameter");
}

LogicalResult ReadOp::verifySymbolUses(SymbolTableCollection &tables) {
  return verifyGlobal(*this, getSymbolAttr(), tables, getType(), false);
}

LogicalResult WriteOp::verifySymbolUses(SymbolTableCollection &tables) {
  return verifyGlobal(*this, getSymbolAttr(), tables, getValue().getType(),
                      false);
}

LogicalResult AddressOp::verifySymbolUses(SymbolTableCollection &tables) {
  return verifyGlobal(*this, getSymbolAttr(), tables,
                      getType().getElementType(), true);
}

LogicalResult CallOp::verifySymbolUses(SymbolTableCollection &tables) {
  auto callee = resolve<FuncOp>(*this, getSymbolAttr(), tables);
  if (!callee)
    return failure();
  return callee.getArgumentTypes().empty()
             ? success()
             : emitOpError("calls a function that takes arguments");
}

LogicalResult MemberValueOp::verifySymbolUses(SymbolTableCollection &tables) {
  if (!llvm::all_of(getArguments(), isComptime))
    return emitOpError("needs its arguments at compile time");
  return success(bool(resolve<ImportOp>(*this, getSymbolAttr(), tables)));
}

LogicalResult MemberCallOp::verifySymbolUses(SymbolTableCollection &tables) {
  return success(bool(resolve<ImportOp>(*this, getSymbolAttr(), tables)));
}

LogicalResult ActivateOp::verifySymbolUses(SymbolTableCollection &tables) {
  return success(bool(resolve<TaskOp>(*this, getSymbolAttr(), tables)));
}

LogicalResult AwaitOp::verifySymbolUses(SymbolTableCollection &tables) {
  return success(bool(resolve<TaskOp>(*this, getSymbolAttr(), tables)));
}
