// The library calls of host statements that are known to touch no more than
// their arguments: output, clocks, strings and streams, and MPI.

#include "frontend/host/Surveyor.h"

using namespace clang;

namespace wafer::frontend {
namespace {

bool isOfLibrary(const FunctionDecl *function) {
  if (const FunctionDecl *definition = function->getDefinition())
    return isInSystemHeader(definition);
  return function->getBuiltinID() ||
         isInSystemHeader(function->getCanonicalDecl());
}

bool isText(QualType type) {
  return type->isPointerType() && type->getPointeeType()->isCharType();
}

/// What a pointer pointed to before it became a `void *`.
QualType elementOf(const Expr *pointer, ASTContext &ast) {
  QualType type = pointer->IgnoreParenCasts()->getType();
  if (!type->isPointerType() && !type->isArrayType())
    return ast.VoidTy;
  return ast.getBaseElementType(type->isArrayType() ? type
                                                    : type->getPointeeType());
}

/// The arguments of MPI's functions, a letter for each: a buffer that is read
/// (r) or written (w), its count (n) and datatype (t), the communicator (c), a
/// request that is started (q) or awaited (a), another result (o), or an array
/// of results (O). A buffer takes the next count and datatype.
StringRef signatureOf(StringRef name) {
  static const llvm::StringMap<StringRef> signatures = {
      {"Send", "rnt..c"},
      {"Bsend", "rnt..c"},
      {"Rsend", "rnt..c"},
      {"Ssend", "rnt..c"},
      {"Isend", "rnt..cq"},
      {"Ibsend", "rnt..cq"},
      {"Irsend", "rnt..cq"},
      {"Issend", "rnt..cq"},
      {"Recv", "wnt..co"},
      {"Irecv", "wnt..cq"},
      {"Sendrecv", "rnt..wnt..co"},
      {"Sendrecv_replace", "wnt....co"},
      {"Bcast", "wnt.c"},
      {"Reduce", "rwnt..c"},
      {"Allreduce", "rwnt.c"},
      {"Iallreduce", "rwnt.cq"},
      {"Wait", "ao"},
      {"Waitall", "naO"},
      {"Waitany", "naoo"},
      {"Waitsome", "naoOO"},
      {"Test", "aoo"},
      {"Testall", "naoO"},
      {"Barrier", "c"},
      {"Abort", "c."},
      {"Comm_rank", "co"},
      {"Comm_size", "co"},
      {"Cart_shift", "c..oo"}};
  return signatures.lookup(name);
}

/// With windows, other ranks reach into memory between any two calls.
bool usesWindows(ASTContext &ast) {
  return llvm::any_of(
      std::array{"MPI_Win_create", "MPI_Win_allocate",
                 "MPI_Win_allocate_shared", "MPI_Win_attach"},
      [&](StringRef name) {
        return llvm::any_of(
            ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(name)),
            std::mem_fn(&Decl::isReferenced));
      });
}

} // namespace

/// Library objects that hold no pointer to an array of numbers.
bool Surveyor::isInert(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->getIdentifier() || !isInSystemHeader(record) ||
      !record->getQualifiedNameAsString().starts_with("std::"))
    return false;
  StringRef name = record->getName();
  return name.starts_with("_Set") || name.starts_with("__iom_t") ||
         isOneOf(name,
                 {"basic_string", "basic_ostream", "basic_ofstream",
                  "basic_ostringstream", "basic_stringstream", "basic_fstream",
                  "basic_iostream", "basic_ios", "ios_base", "duration",
                  "time_point", "runtime_error", "logic_error"});
}

/// Evaluates an argument of a call that touches only what its type says.
void Surveyor::use(const Expr *argument) {
  QualType type = argument->getType();
  if (isa<CXXDefaultArgExpr>(argument) ||
      isa<StringLiteral, PredefinedExpr>(argument->IgnoreParenCasts()))
    return;
  if (isInert(type) || type->isFunctionType() || type->isFunctionPointerType())
    return void(importer.evaluate(argument));
  bool isChanged = argument->isLValue() && !type.isConstQualified();
  if (type->isArrayType() || isText(type)) {
    Address text = type->isArrayType() ? importer.lvalue(argument)
                                       : importer.pointer(argument);
    QualType letter(type->getPointeeOrArrayElementType(), 0);
    bool written = type->isArrayType()
                       ? isChanged
                       : !type->getPointeeType().isConstQualified();
    if (!text.isLocal())
      markTouch(Touch::Kind::Text, written);
    else if (written)
      forgetLocal(text, letter);
  } else if (isChanged) {
    touch(importer.lvalue(argument), type, importer.sizeOf(type), true);
  } else if (!type->isPointerType() || type->getPointeeType()->isVoidType() ||
             importer.ast.hasSameType(type->getPointeeType(),
                                      importer.ast.getFILEType())) {
    importer.rvalue(argument);
  } else {
    touchBuffer(argument, importer.sizeOf(type->getPointeeType()),
                !type->getPointeeType().isConstQualified());
  }
}

Address Surveyor::touchBuffer(const Expr *pointer, Scalar size, bool written,
                              ArrayRef<Address> handles) {
  Address address = importer.pointer(pointer);
  touch(address, elementOf(pointer, importer.ast), size, written, handles);
  return address;
}

/// A call of the C++ library on strings, streams or clocks. False, and nothing
/// is evaluated, if it is no such call.
bool Surveyor::callInert(QualType result, Arguments arguments) {
  auto isPlain = [&](const Expr *argument) {
    QualType type = argument->getType();
    const auto *name = dyn_cast<DeclRefExpr>(argument->IgnoreParenImpCasts());
    if (type->isFunctionPointerType() || type->isFunctionType())
      return name && isa<FunctionDecl>(name->getDecl()) &&
             isInSystemHeader(name->getDecl());
    return isInert(type) || isText(type) || type->isArithmeticType() ||
           type->isEnumeralType() || isa<CXXDefaultArgExpr>(argument) ||
           (type->isArrayType() &&
            type->getPointeeOrArrayElementType()->isCharType());
  };
  auto hasInertType = [](const Expr *expr) { return isInert(expr->getType()); };
  // Two pointers to characters may be the ends of any array.
  if (!llvm::all_of(arguments, isPlain) ||
      llvm::count_if(arguments,
                     [](const Expr *argument) {
                       return isText(argument->getType());
                     }) > 1 ||
      !(isInert(result) || llvm::any_of(arguments, hasInertType)))
    return false;
  while (!arguments.empty()) {
    const Expr *argument = arguments.consume_front();
    QualType type = argument->getType();
    if (isText(type) && !arguments.empty() &&
        arguments.front()->getType()->isIntegerType() &&
        !arguments.front()->getType()->isEnumeralType() &&
        !isa<StringLiteral>(argument->IgnoreParenCasts())) {
      // As in `file.write((char *)u, bytes)`.
      touchBuffer(argument, importer.index(arguments.consume_front()),
                  !type->getPointeeType().isConstQualified());
      markTouch(Touch::Kind::Text);
    } else {
      use(argument);
    }
    // A string may itself be a field.
    if (const CXXRecordDecl *record = type->getAsCXXRecordDecl();
        record && record->getName() == "basic_string")
      markTouch(Touch::Kind::Text);
  }
  return true;
}

std::optional<Value> Surveyor::callC(StringRef name, const CallExpr *expr) {
  name.consume_front("__builtin_");
  if (name.consume_back("_chk"))
    name.consume_front("__");
  Arguments arguments(expr->getArgs(), expr->getNumArgs());
  if (isOneOf(name, {"fwrite", "fread"}) && arguments.size() == 4) {
    Scalar size = importer.index(arguments[1]);
    touchBuffer(arguments[0], scalars.mul(size, importer.index(arguments[2])),
                name == "fread");
    use(arguments[3]);
  } else if (isOneOf(name, {"memcpy", "memmove", "memset"}) &&
             arguments.size() == 3) {
    Scalar size = importer.index(arguments[2]);
    if (name == "memset")
      use(arguments[1]);
    else
      touchBuffer(arguments[1], size, false);
    return touchBuffer(arguments[0], size, true);
  } else if (isOneOf(name, {"malloc", "calloc"})) {
    llvm::for_each(arguments, [&](const Expr *argument) { use(argument); });
    return scratch();
  } else if (name == "free" && arguments.size() == 1) {
    // Only a size that is not known can stand for a whole allocation.
    touchBuffer(arguments[0], importer.asScalar(unknown(importer.ast.LongTy)),
                true);
  } else if (isOneOf(name, {"printf",        "fprintf",       "sprintf",
                            "snprintf",      "puts",          "fputs",
                            "putchar",       "putc",          "fputc",
                            "fflush",        "fopen",         "fclose",
                            "perror",        "strlen",        "strcmp",
                            "strcpy",        "strcat",        "clock",
                            "time",          "difftime",      "gettimeofday",
                            "clock_gettime", "omp_get_wtime", "rand",
                            "drand48",       "exit",          "abort"})) {
    llvm::for_each(arguments, [&](const Expr *argument) { use(argument); });
  } else {
    return std::nullopt;
  }
  return unknown(expr->getType());
}

std::optional<Value> Surveyor::callMpi(StringRef name, const CallExpr *expr) {
  StringRef signature = signatureOf(name);
  if ((signature.empty() && name != "Wtime") ||
      signature.size() != expr->getNumArgs() || usesWindows(importer.ast))
    return std::nullopt;
  callsMpi = true;
  // A handle is a pointer or an int.
  SmallVector<Address> values;
  for (const Expr *argument : expr->arguments())
    values.push_back(
        argument->getType()->isPointerType()
            ? importer.pointer(argument)
            : Address{.base = 0, .offset = importer.index(argument)});

  for (auto [position, role] : llvm::enumerate(signature)) {
    const Address &address = values[position];
    QualType type = expr->getArg(position)->getType()->getPointeeType();
    auto next = [&](char wanted) {
      return values[signature.find(wanted, position)];
    };
    if (role == 'r' || role == 'w')
      touch(address, elementOf(expr->getArg(position), importer.ast),
            next('n').offset, role == 'w', {next('t'), next('c')});
    if (!StringRef("oOqa").contains(role))
      continue;
    // These are in no field, and matter only beside touches that are.
    bool touchedData = touchesData;
    Scalar size = importer.sizeOf(type);
    if (role == 'O' || (role == 'a' && position > 0))
      size = scalars.mul(size, values[0].offset);
    auto markRequests = [&](Touch::Kind kind) {
      return markTouch(kind, false,
                       {importer.bufferOf(address),
                        scalars.materialise(address.offset),
                        scalars.materialise(size)});
    };
    if (role == 'o' || role == 'O')
      touch(address, type, size, true);
    else if (role == 'q' && !address.isLocal())
      markRequests(Touch::Kind::Start);
    else if (!address.isLocal())
      waits.push_back(markRequests(Touch::Kind::Wait));
    touchesData = touchedData;
  }
  return unknown(expr->getType());
}

std::optional<Value> Surveyor::call(const CallExpr *expr) {
  const FunctionDecl *callee = expr->getDirectCallee();
  if (!callee)
    return std::nullopt;
  StringRef name = callee->getIdentifier() ? callee->getName() : "";
  if (callee->isExternC() && !callee->isDefined() && name.consume_front("MPI_"))
    return callMpi(name, expr);
  if (!isOfLibrary(callee))
    return std::nullopt;
  if (callee->isExternC() || callee->getBuiltinID())
    if (std::optional<Value> value = callC(name, expr))
      return value;

  SmallVector<const Expr *> arguments(expr->arguments());
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(expr))
    arguments.insert(arguments.begin(), member->getImplicitObjectArgument());
  // Another library may have kept pointers to the arrays.
  if (callee->getQualifiedNameAsString().starts_with("std::") &&
      callInert(expr->getType(), arguments))
    return unknown(expr->isGLValue() && !isInert(expr->getType())
                       ? importer.ast.VoidPtrTy
                       : expr->getType());

  // Mathematics that the importer does not know has no effect on memory.
  unsigned builtin = callee->getBuiltinID();
  const Builtin::Context &builtins = importer.ast.BuiltinInfo;
  if (!builtin || !expr->getType()->isArithmeticType() ||
      !(builtins.isConst(builtin) ||
        builtins.isConstWithoutErrnoAndExceptions(builtin)))
    return std::nullopt;
  State before = importer.state;
  Value value = importer.call(expr);
  if (!importer.refusal || importer.restarts)
    return value;
  importer.refusal.reset();
  importer.state = std::move(before);
  llvm::for_each(arguments, [&](const Expr *argument) { use(argument); });
  return unknown(expr->getType());
}

/// Nothing for an expression that the importer evaluates as usual.
std::optional<Value> Surveyor::evaluate(const Expr *expr) {
  const Address nowhere{.base = 0};
  if (const auto *node = dyn_cast<CallExpr>(expr))
    return call(node);
  if (isa<StringLiteral, PredefinedExpr>(expr))
    return scratch();
  // As in MPI_IN_PLACE.
  if (const auto *node = dyn_cast<CastExpr>(expr);
      node && node->getCastKind() == CK_IntegralToPointer)
    return Address{.base = 0, .offset = importer.index(node->getSubExpr())};
  // Leaving the loop fetches the fields.
  if (const auto *node = dyn_cast<CXXThrowExpr>(expr);
      node && node->getSubExpr() &&
      (isInert(node->getSubExpr()->getType()) ||
       node->getSubExpr()->getType()->isArithmeticType())) {
    use(node->getSubExpr());
    return Undefined{};
  }
  if (!isInert(expr->getType()))
    return std::nullopt;

  if (const auto *node = dyn_cast<CXXConstructExpr>(expr)) {
    if (!callInert(expr->getType(), {node->getArgs(), node->getNumArgs()}))
      return importer.unsupported(expr);
  } else if (const auto *node = dyn_cast<CastExpr>(expr)) {
    importer.evaluate(node->getSubExpr());
  } else if (const auto *node = dyn_cast<MaterializeTemporaryExpr>(expr)) {
    importer.evaluate(node->getSubExpr());
  } else if (!isa<DeclRefExpr>(expr)) {
    return std::nullopt;
  }
  return nowhere;
}

} // namespace wafer::frontend
