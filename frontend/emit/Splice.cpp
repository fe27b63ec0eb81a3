// Launches as nodes of the AST, for Clang's own code generation.

#include "frontend/emit/HostCode.h"

#include "runtime/include/wafer/launch.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wafer::frontend {
namespace {

/// Builds nodes directly, as Sema would have for the same source.
class Splicer {
public:
  explicit Splicer(ASTContext &ast)
      : ast(ast), text(ast.getPointerType(ast.CharTy.withConst())),
        launch(declare("wafer_launch", ast.IntTy, {ast.IntTy, text},
                       /*isVariadic=*/true)),
        ranOnHost(declare("wafer_ran_on_host", ast.VoidTy, {text},
                          /*isVariadic=*/false)),
        touch(declare("wafer_touch", ast.VoidTy, {ast.IntTy, text},
                      /*isVariadic=*/true)),
        fetchFields(declare("wafer_fetch_fields", ast.VoidTy, {ast.VoidPtrTy},
                            /*isVariadic=*/false)) {}

  void splice(const Kernel &kernel);
  void splice(const KeptLoop &loop);

private:
  FunctionDecl *declare(StringRef name, QualType result,
                        ArrayRef<QualType> parameters, bool isVariadic);
  Expr *convert(Expr *value, QualType type, CastKind kind) {
    return ImplicitCastExpr::Create(ast, type, kind, value, nullptr, VK_PRValue,
                                    {});
  }
  Expr *apply(UnaryOperatorKind kind, Expr *operand, QualType type,
              ExprValueKind category) {
    return UnaryOperator::Create(ast, operand, kind, type, category,
                                 OK_Ordinary, location, /*CanOverflow=*/false,
                                 {});
  }
  Expr *call(FunctionDecl *function, ArrayRef<Expr *> arguments);
  Expr *string(StringRef bytes);
  Expr *integer(int value) {
    return IntegerLiteral::Create(ast, llvm::APInt(32, value), ast.IntTy,
                                  location);
  }
  CompoundStmt *block(ArrayRef<Stmt *> statements) {
    return CompoundStmt::Create(ast, statements, {}, location, location);
  }
  Stmt *takeInitialiser(VarDecl *variable);
  VarDecl *variableThatRuns(ArrayRef<Stmt *> statements, const Region &region);
  Stmt *declaration(MutableArrayRef<Decl *> declarations) {
    return new (ast) DeclStmt(
        DeclGroupRef::Create(ast, declarations.data(), declarations.size()),
        location, location);
  }
  Expr *argumentFor(const Root &root, const Region &region);
  Expr *callWithRoots(FunctionDecl *function, StringRef image,
                      ArrayRef<Root> roots, const Region &region);

  ASTContext &ast;
  QualType text;
  FunctionDecl *launch, *ranOnHost, *touch, *fetchFields;
  SourceLocation location;
};

FunctionDecl *Splicer::declare(StringRef name, QualType result,
                               ArrayRef<QualType> parameters, bool isVariadic) {
  FunctionProtoType::ExtProtoInfo prototype;
  prototype.Variadic = isVariadic;
  QualType type = ast.getFunctionType(result, parameters, prototype);
  FunctionDecl *function = FunctionDecl::Create(
      ast, ast.getTranslationUnitDecl(), {}, {}, &ast.Idents.get(name), type,
      ast.getTrivialTypeSourceInfo(type), SC_Extern);
  SmallVector<ParmVarDecl *> declared;
  for (QualType parameter : parameters)
    declared.push_back(ParmVarDecl::Create(
        ast, function, {}, {}, nullptr, parameter, nullptr, SC_None, nullptr));
  function->setParams(declared);
  function->addAttr(AsmLabelAttr::CreateImplicit(ast, name));
  function->addAttr(NoThrowAttr::CreateImplicit(ast));
  function->addAttr(
      VisibilityAttr::CreateImplicit(ast, VisibilityAttr::Default));
  function->setImplicit();
  return function;
}

Expr *Splicer::call(FunctionDecl *function, ArrayRef<Expr *> arguments) {
  Expr *name = DeclRefExpr::Create(ast, {}, {}, function, false, location,
                                   function->getType(), VK_LValue);
  return CallExpr::Create(ast,
                          convert(name, ast.getPointerType(function->getType()),
                                  CK_FunctionToPointerDecay),
                          arguments, function->getReturnType(), VK_PRValue,
                          location, {});
}

Expr *Splicer::string(StringRef bytes) {
  return convert(StringLiteral::Create(
                     ast, bytes, StringLiteralKind::Ordinary, /*Pascal=*/false,
                     ast.getStringLiteralArrayType(ast.CharTy, bytes.size()),
                     location),
                 text, CK_ArrayToPointerDecay);
}

Expr *Splicer::argumentFor(const Root &root, const Region &region) {
  if (!root.variable)
    return CXXThisExpr::Create(ast, location, ast.VoidPtrTy,
                               /*IsImplicit=*/true);
  auto *declaration = const_cast<ValueDecl *>(root.variable);
  if (auto *variable = dyn_cast<VarDecl>(declaration))
    declaration = variable->getMostRecentDecl();
  const VarDecl *storage = declaration->getPotentiallyDecomposedVarDecl();
  bool isCaptured =
      storage->hasLocalStorage() &&
      (storage->getDeclContext() != region.context || storage->isInitCapture());
  Expr *value = DeclRefExpr::Create(
      ast, {}, {}, declaration, isCaptured, location,
      declaration->getType().getNonReferenceType(), VK_LValue);
  if (!root.sizeDepth)
    return apply(UO_AddrOf, value, ast.getPointerType(value->getType()),
                 VK_PRValue);

  for (unsigned depth = 0; depth < *root.sizeDepth; ++depth) {
    QualType type = value->getType();
    value = type->isArrayType()
                ? convert(value, ast.getArrayDecayedType(type),
                          CK_ArrayToPointerDecay)
                : convert(value, type.getUnqualifiedType(), CK_LValueToRValue);
    value =
        apply(UO_Deref, value, value->getType()->getPointeeType(), VK_LValue);
  }
  return new (ast) UnaryExprOrTypeTraitExpr(
      UETT_SizeOf, value, ast.getSizeType(), location, location);
}

/// Turns `T x = value;` into `T x;` and gives `x = value`.
Stmt *Splicer::takeInitialiser(VarDecl *variable) {
  QualType type = variable->getType().getUnqualifiedType();
  Expr *value = variable->getInit();
  variable->setInit(nullptr);
  Expr *target = DeclRefExpr::Create(ast, {}, {}, variable, false, location,
                                     type, VK_LValue);
  return BinaryOperator::Create(ast, target, value, BO_Assign, type,
                                ast.getLangOpts().CPlusPlus ? VK_LValue
                                                            : VK_PRValue,
                                OK_Ordinary, location, {});
}

/// `int unused = ({ statements; 0; })`, which can join a declaration and so
/// opens no scope around the other variables.
VarDecl *Splicer::variableThatRuns(ArrayRef<Stmt *> statements,
                                   const Region &region) {
  SmallVector<Stmt *> body(statements);
  body.push_back(integer(0));
  auto *unused =
      VarDecl::Create(ast, const_cast<DeclContext *>(region.context), location,
                      location, &ast.Idents.get("wafer_launched"), ast.IntTy,
                      ast.getTrivialTypeSourceInfo(ast.IntTy), SC_None);
  unused->setImplicit();
  unused->setInit(new (ast) StmtExpr(block(body), ast.IntTy, location, location,
                                     /*TemplateDepth=*/0));
  return unused;
}

Expr *Splicer::callWithRoots(FunctionDecl *function, StringRef image,
                             ArrayRef<Root> roots, const Region &region) {
  SmallVector<Expr *> arguments = {integer(WAFER_ABI_VERSION), string(image)};
  for (const Root &root : roots)
    arguments.push_back(argumentFor(root, region));
  return call(function, arguments);
}

void Splicer::splice(const Kernel &kernel) {
  const Region &region = kernel.region;
  // Instantiations of a template share a statement that depends on nothing.
  if (region.slots.front() != region.statements.front())
    return;
  location = region.annotation.getBegin();
  Expr *launched = callWithRoots(launch, kernel.image, kernel.roots, region);

  SmallVector<Stmt *> onHost =
      llvm::to_vector(llvm::drop_begin(region.statements, region.rebound));
  SmallVector<Decl *> declarations;
  for (Stmt *&statement : onHost)
    for (VarDecl *variable : region.exported)
      if (auto *declared = dyn_cast<DeclStmt>(statement);
          declared && *declared->decl_begin() == variable) {
        statement = takeInitialiser(variable);
        declarations.push_back(variable);
      }
  onHost.push_back(call(ranOnHost, {string(kernel.image)}));
  if (region.rebound > 0) {
    VarDecl *result = variableThatRuns({}, region);
    result->setInit(launched);
    launched = convert(DeclRefExpr::Create(ast, {}, {}, result, false, location,
                                           ast.IntTy, VK_LValue),
                       ast.IntTy, CK_LValueToRValue);
    declarations.push_back(result);
    llvm::append_range(declarations,
                       cast<DeclStmt>(region.slots.front())->decls());
    region.slots.front() = declaration(declarations);
    declarations.clear();
  }
  Stmt *choice = IfStmt::Create(
      ast, location, IfStatementKind::Ordinary, nullptr, nullptr,
      convert(launched, ast.BoolTy, CK_IntegralToBoolean), location, location,
      new (ast) NullStmt(location), location, block(onHost));
  for (Stmt *&slot : region.slots.drop_front(region.rebound))
    slot = new (ast) NullStmt(location);
  if (!declarations.empty()) {
    declarations.push_back(variableThatRuns(choice, region));
    choice = declaration(declarations);
  }
  region.slots[region.rebound] = choice;
}

void Splicer::splice(const KeptLoop &loop) {
  const Region &region = loop.region;
  if (region.slots.front() != region.statements.front())
    return;
  location = region.annotation.getBegin();
  for (const HostStatement &host : loop.statements) {
    if (*host.slot != host.statement)
      continue;
    Expr *announce = callWithRoots(touch, host.survey.image.serialise(),
                                   host.survey.roots, region);
    if (auto *declared = dyn_cast<DeclStmt>(host.statement)) {
      SmallVector<Decl *> declarations = {variableThatRuns(announce, region)};
      llvm::append_range(declarations, declared->decls());
      *host.slot = declaration(declarations);
    } else if (auto *expr = dyn_cast<Expr>(host.statement);
               expr && !host.isInBlock) {
      *host.slot = BinaryOperator::Create(ast, announce, expr, BO_Comma,
                                          expr->getType(), expr->getValueKind(),
                                          expr->getObjectKind(), location, {});
    } else {
      *host.slot = block({announce, host.statement});
    }
  }
  Decl *kept = variableThatRuns({}, region);
  kept->addAttr(CleanupAttr::CreateImplicit(ast, fetchFields));
  region.slots.front() = block({declaration(kept), region.statements.front()});
}

} // namespace

void spliceLaunches(ASTContext &ast, ArrayRef<Kernel> kernels) {
  Splicer splicer(ast);
  for (const Kernel &kernel : kernels)
    splicer.splice(kernel);
  for (const Kernel &kernel : kernels)
    if (kernel.keptLoop)
      splicer.splice(*kernel.keptLoop);
}

} // namespace wafer::frontend
