// --wafer-emit: the user's file with its launches in place, for any compiler.

#include "frontend/emit/HostCode.h"

#include "frontend/emit/Instances.h"
#include "frontend/emit/Owners.h"
#include "frontend/source/Syntax.h"
#include "runtime/include/wafer/launch.h"
#include "clang/AST/StmtOpenACC.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace wafer::frontend {
namespace {

/// What one place in the text needs in each instantiation that has it.
template <typename T>
using ByFunction = llvm::MapVector<const FunctionDecl *, const T *>;

/// An annotated statement as it is written, in all its instantiations.
struct Annotated {
  const Region *region = nullptr;
  const KeptLoop *keptLoop = nullptr;
  std::map<SourceLocation, ByFunction<Kernel>> kernels;
  llvm::MapVector<SourceLocation, ByFunction<HostStatement>> hostStatements;
};

class HostWriter {
public:
  HostWriter(ASTContext &ast, SourceEditor &editor, ArrayRef<Kernel> kernels);

  std::string write();
  void error(SourceLocation location, const Twine &message) {
    diagnose(ast.getDiagnostics(), DiagnosticsEngine::Error, location, message);
  }

private:
  using Choices = llvm::MapVector<const FunctionDecl *, std::string>;

  std::string nameOf(const ValueDecl *variable) const;
  std::string addressOf(const Root &root, const Region &region);
  std::string nameOfImage(const std::string &image);
  std::string callOf(StringRef function, const std::string &image,
                     ArrayRef<Root> roots, const Region &region);
  std::string choose(const Choices &choices, StringRef otherwise,
                     SourceLocation place);
  std::set<std::string> layoutChecks(const Kernel &kernel);
  SourceLocation lastTokenOf(const Stmt *statement);
  bool isScop(SourceLocation brace) const;
  SourceLocation endOfScop(const Region &region) const;
  void enclose(ArrayRef<Stmt *> statements, std::string opening,
               std::string closing);
  std::string declareExported(const ByFunction<Kernel> &kernels);
  void removeAnnotation(const Region &region);
  void writeLaunch(const ByFunction<Kernel> &kernels);
  void writeTouch(const ByFunction<HostStatement> &hosts, const Region &region);

  ASTContext &ast;
  SourceManager &sources;
  SourceEditor &editor;
  Instances instances;
  llvm::MapVector<SourceLocation, Annotated> annotated;
  /// The instantiations of each function, by where its body starts.
  std::map<SourceLocation, llvm::SetVector<const FunctionDecl *>> functions;
  std::map<std::string, std::string> imageNames;
  std::map<const ValueDecl *, std::string> accessors;
  std::string declarations, definitions;
  unsigned results = 0;
};

HostWriter::HostWriter(ASTContext &ast, SourceEditor &editor,
                       ArrayRef<Kernel> kernels)
    : ast(ast), sources(ast.getSourceManager()), editor(editor),
      instances(ast, editor) {
  for (const Kernel &kernel : kernels) {
    const FunctionDecl *function = kernel.region.function;
    functions[function->getBody()->getBeginLoc()].insert(function);
    Annotated &one = annotated[kernel.region.annotation.getBegin()];
    one.region = &kernel.region;
    one.kernels[kernel.region.statements.front()->getBeginLoc()][function] =
        &kernel;
    if (!kernel.keptLoop)
      continue;
    one.keptLoop = &*kernel.keptLoop;
    for (const HostStatement &host : kernel.keptLoop->statements)
      one.hostStatements[host.statement->getBeginLoc()][function] = &host;
  }
}

std::string HostWriter::nameOf(const ValueDecl *variable) const {
  if (!ast.getLangOpts().CPlusPlus || variable->getParentFunctionOrMethod())
    return variable->getNameAsString();
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name = "::";
  llvm::raw_string_ostream out(name);
  variable->getNameForDiagnostic(out, policy, /*Qualified=*/true);
  return name;
}

std::string HostWriter::addressOf(const Root &root, const Region &region) {
  const ValueDecl *variable = root.variable;
  if (!variable)
    return "this";
  std::string name = nameOf(variable);
  if (root.sizeDepth)
    return "sizeof(" + std::string(*root.sizeDepth, '*') + name + ")";
  if (std::optional<unsigned> position = positionInPack(variable))
    return llvm::formatv("wafer_host::addressAt({0}, {1}...)", *position, name);
  const auto *record =
      variable->getType().getNonReferenceType()->getAsCXXRecordDecl();
  std::string address =
      record && !record->lookup(ast.DeclarationNames.getCXXOperatorName(OO_Amp))
                     .empty()
          ? "__builtin_addressof(" + name + ")"
          : "&" + name;

  // A helper's global may be declared later, or be hidden here.
  if (!variable->getDeclContext()->getRedeclContext()->isFileContext() ||
      variable->isLocalExternDecl() ||
      contains(region.function->getBody(), [&](const Stmt *node) {
        const auto *use = dyn_cast<DeclRefExpr>(node);
        return use && declaresSameEntity(use->getDecl(), variable) &&
               !sources.isBeforeInTranslationUnit(
                   use->getLocation(), region.annotation.getBegin()) &&
               sources.isBeforeInTranslationUnit(variable->getLocation(),
                                                 region.annotation.getBegin());
      }))
    return address;
  auto [accessor, isNew] = accessors.try_emplace(
      variable, "wafer_address_" + std::to_string(accessors.size() + 1));
  if (isNew) {
    std::string head =
        "static const volatile void *" + accessor->second + "(void)";
    declarations += head + ";\n";
    definitions += "\n" + head + " { return " + address + "; }\n";
  }
  return accessor->second + "()";
}

std::string HostWriter::nameOfImage(const std::string &image) {
  auto [name, isNew] = imageNames.try_emplace(
      image, "wafer_image_" + std::to_string(imageNames.size() + 1));
  if (isNew) {
    declarations += "static const char " + name->second + "[] =";
    constexpr size_t width = 72;
    for (StringRef rest = image; !rest.empty(); rest = rest.substr(width))
      declarations += "\n    \"" + rest.take_front(width).str() + "\"";
    declarations += ";\n";
  }
  return name->second;
}

std::string HostWriter::callOf(StringRef function, const std::string &image,
                               ArrayRef<Root> roots, const Region &region) {
  std::string call = llvm::formatv("{0}({1}, {2}", function, WAFER_ABI_VERSION,
                                   nameOfImage(image));
  for (const Root &root : roots)
    call += ", " + addressOf(root, region);
  return call + ")";
}

/// An expression that is, in each instantiation, that one's choice.
std::string HostWriter::choose(const Choices &choices, StringRef otherwise,
                               SourceLocation place) {
  ArrayRef<const FunctionDecl *> all =
      functions[choices.front().first->getBody()->getBeginLoc()].getArrayRef();
  auto texts = llvm::map_to_vector(all, [&](const FunctionDecl *function) {
    return choices.contains(function) ? choices.lookup(function)
                                      : otherwise.str();
  });
  if (llvm::all_equal(texts))
    return texts.front();
  llvm::MapVector<std::string, std::string, std::map<std::string, unsigned>>
      byCondition;
  for (auto [function, text] : llvm::zip(all, texts))
    if (byCondition.try_emplace(instances.conditionFor(function, all), text)
            .first->second != text) {
      error(place, "--wafer-emit cannot name the template arguments that make "
                   "this statement's kernels differ; declare those types "
                   "outside any function, or compile with wafercc");
      break;
    }
  std::string chain;
  for (const auto &[condition, text] : llvm::drop_end(byCondition))
    chain += condition + " ? " + text + " : ";
  return "(" + chain + byCondition.back().second + ")";
}

/// The image finds members by their offsets, which another compiler or another
/// standard library might change.
std::set<std::string> HostWriter::layoutChecks(const Kernel &kernel) {
  std::set<std::string> checks;
  for (const Root &root : kernel.roots) {
    const auto *method = dyn_cast<CXXMethodDecl>(kernel.region.function);
    QualType type;
    if (!root.variable && method && !method->getParent()->isLambda())
      type = method->getThisType();
    else if (root.variable &&
             !addressOf(root, kernel.region).starts_with("wafer_"))
      type = root.variable->getType().getNonReferenceType();
    bool isPointer = !type.isNull() && type->isPointerType();
    if (isPointer)
      type = type->getPointeeType();
    if (!type.isNull() && type->isRecordType() && !type->isIncompleteType() &&
        ast.getLangOpts().CPlusPlus11)
      checks.insert(llvm::formatv(
          "static_assert(sizeof({0}{1}) == {2}, \"the layout has changed; run "
          "wafercc again with this compiler's flags\"); ",
          isPointer ? "*" : "", root.variable ? nameOf(root.variable) : "this",
          ast.getTypeSizeInChars(type).getQuantity()));
  }
  return checks;
}

/// With the semicolon that a statement's range leaves out.
SourceLocation HostWriter::lastTokenOf(const Stmt *statement) {
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement);
      directive && directive->hasAssociatedStmt())
    return lastTokenOf(directive->getRawStmt());
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, IfStmt, SwitchStmt, SwitchCase,
          AttributedStmt, OpenACCConstructStmt>(statement) &&
      !statement->children().empty())
    return lastTokenOf(llvm::to_vector(statement->children()).back());
  SourceLocation last = statement->getEndLoc();
  if (isa<CompoundStmt, DeclStmt, NullStmt, CXXTryStmt>(statement))
    return last;
  // The range of an instantiated fold ends inside its parentheses.
  int depth = 0;
  for (std::optional<Token> next = editor.tokenAfter(last);
       next && next->isNot(tok::eof) && depth >= 0;
       next = editor.tokenAfter(next->getLocation())) {
    if (next->is(tok::semi) && depth == 0)
      return next->getLocation();
    depth += next->is(tok::l_brace) - next->is(tok::r_brace);
  }
  return last;
}

/// Whether a brace is really `#pragma scop` or `#pragma endscop`.
bool HostWriter::isScop(SourceLocation brace) const {
  return brace.isFileID() && *sources.getCharacterData(brace) == '#';
}

/// The `#` of the `#pragma endscop` that ends the annotated statement, if any.
SourceLocation HostWriter::endOfScop(const Region &region) const {
  SourceLocation end;
  contains(region.function->getBody(), [&](const Stmt *node) {
    if (isa<CompoundStmt>(node) && isScop(node->getEndLoc()) &&
        sources.isPointWithin(node->getBeginLoc(), region.annotation.getBegin(),
                              region.annotation.getEnd()))
      end = node->getEndLoc();
    return end.isValid();
  });
  return end;
}

void HostWriter::enclose(ArrayRef<Stmt *> statements, std::string opening,
                         std::string closing) {
  editor.insertBeforeStatement(statements.front()->getBeginLoc(),
                               std::move(opening));
  SourceLocation last = lastTokenOf(statements.back());
  if (isScop(last))
    editor.insertBefore(last, closing + "\n");
  else
    editor.insertAfter(
        last, editor.newLineAt(statements.front()->getBeginLoc()) + closing);
}

/// Turns each `T x = value;` that the host needs into `x = value;`, and gives
/// the declarations.
std::string HostWriter::declareExported(const ByFunction<Kernel> &kernels) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (auto [position, variable] :
       llvm::enumerate(kernels.front().second->region.exported)) {
    QualType type = variable->getType().getCanonicalType().getUnqualifiedType();
    StringRef written =
        editor.textUpTo(variable->getBeginLoc(), variable->getLocation());
    if (llvm::all_of(llvm::make_second_range(kernels),
                     [&](const Kernel *other) {
                       return ast.hasSameUnqualifiedType(
                           type, other->region.exported[position]->getType());
                     }))
      type.print(out, ast.getPrintingPolicy(), variable->getName());
    else if (!written.empty() && !variable->getType()->getContainedAutoType())
      out << "typename wafer_host::Plain<" << written << ">::Type "
          << variable->getName();
    else
      error(variable->getLocation(),
            "--wafer-emit must declare this variable before its launch, and "
            "its type differs between instantiations; spell the type out");
    out << "; ";
    SourceLocation value = variable->getInit()->getBeginLoc();
    editor.removeUpTo(variable->getBeginLoc(), value);
    editor.insertBefore(value, variable->getNameAsString() + " = ");
  }
  return text;
}

void HostWriter::removeAnnotation(const Region &region) {
  SourceLocation first = region.annotation.getBegin(),
                 last = region.annotation.getEnd();
  if (!region.isAttribute)
    return editor.removePragma(first, last);
  // Brackets with nothing else in them go too, for the sake of older C.
  if (first.isFileID() && last.isFileID()) {
    auto [file, offset] = sources.getDecomposedLoc(first);
    StringRef before = sources.getBufferData(file).take_front(offset).rtrim();
    std::optional<Token> next = editor.tokenAfter(last);
    if (before.consume_back("[[") && next && next->is(tok::r_square)) {
      first = first.getLocWithOffset(int(before.size()) - int(offset));
      last = editor.tokenAfter(next->getLocation())->getLocation();
    }
  }
  editor.remove(first, last);
}

void HostWriter::writeLaunch(const ByFunction<Kernel> &kernels) {
  const Region &region = kernels.front().second->region;
  SourceLocation place = region.statements.front()->getBeginLoc();
  Choices launches, checks;
  std::set<std::string> layout = layoutChecks(*kernels.front().second);
  for (auto [function, kernel] : kernels) {
    if (kernel->region.statements.size() != region.statements.size() ||
        kernel->region.rebound != region.rebound ||
        kernel->region.exported.size() != region.exported.size())
      return error(place, "--wafer-emit cannot write one launch here, since "
                          "the instantiations leave different statements to "
                          "the host; compile with wafercc instead");
    launches[function] =
        callOf("wafer_launch", kernel->image, kernel->roots, kernel->region);
    checks[function] = "wafer_ran_on_host(" + nameOfImage(kernel->image) + ")";
    std::set<std::string> own = layoutChecks(*kernel);
    std::erase_if(layout,
                  [&](const auto &check) { return !own.contains(check); });
    for (const CXXRecordDecl *closure : kernel->closures)
      instances.fixLayout(closure);
  }
  std::string launch = choose(launches, "0", place);
  if (ast.getDiagnostics().hasErrorOccurred())
    return;
  std::string opening = declareExported(kernels);
  if (region.rebound > 0) {
    std::string result = "wafer_launched_" + std::to_string(++results);
    editor.insertBeforeStatement(place, std::exchange(opening, "") +
                                            "const int " + result + " = " +
                                            launch + ";");
    launch = result;
  }
  enclose(ArrayRef(region.statements).drop_front(region.rebound),
          opening + "{ " + llvm::join(layout, "") + "if (!" + launch + ") {",
          choose(checks, "(void)0", place) + "; } }");
}

void HostWriter::writeTouch(const ByFunction<HostStatement> &hosts,
                            const Region &region) {
  const HostStatement &first = *hosts.front().second;
  SourceLocation place = first.statement->getBeginLoc();
  Choices touches;
  for (auto [function, host] : hosts) {
    touches[function] = callOf("wafer_touch", host->survey.image.serialise(),
                               host->survey.roots, region);
    for (const CXXRecordDecl *closure : host->survey.closures)
      instances.fixLayout(closure);
  }
  std::string touch = choose(touches, "(void)0", place);
  if (first.isInBlock)
    editor.insertBeforeStatement(place, touch + ";");
  else if (isa<Expr>(first.statement))
    editor.insertBefore(place, touch + ", ");
  else
    enclose(first.statement, "{ " + touch + ";", "}");
}

std::string HostWriter::write() {
  for (const auto &[place, one] : annotated) {
    if (!editor.canEdit(place)) {
      error(place, "--wafer-emit cannot rewrite a precompiled header, or one "
                   "that '-include' names; '#include' it in the file");
      continue;
    }
    removeAnnotation(*one.region);
    if (SourceLocation hash = endOfScop(*one.region); hash.isValid())
      editor.remove(hash,
                    editor.tokenAfter(editor.tokenAfter(hash)->getLocation())
                        ->getLocation());
    // From the outside in.
    if (one.keptLoop)
      enclose(one.keptLoop->region.statements, "{ WAFER_FETCH_FIELDS_AT_END;",
              "}");
    for (const auto &[start, hosts] : one.hostStatements)
      writeTouch(hosts, *one.region);
    for (const auto &[start, kernels] : one.kernels)
      writeLaunch(kernels);
  }
  std::string body = editor.text();
  bool needsInstances = StringRef(body).contains("wafer_host::");
  return "/* Written by wafercc: the original file, with a launch at each "
         "annotated\n"
         "   statement. Link it with -lwafer_rt. */\n"
         "#include <wafer/launch.h>\n" +
         std::string(needsInstances ? "#include <wafer/instances.h>\n" : "") +
         "\n" + declarations + instances.declarations + "\n" + body + "\n" +
         definitions + instances.definitions;
}

/// The host file comes last, so that it is never newer than its folders.
llvm::Error writeDirectory(ASTContext &ast, ArrayRef<Kernel> kernels,
                           StringRef directory, StringRef hostText) {
  const SourceManager &sources = ast.getSourceManager();
  StringRef input = mainFileName(ast);
  std::string hostName =
      ((input == "<stdin>" ? "stdin" : llvm::sys::path::stem(input)) +
       (ast.getLangOpts().CPlusPlus ? ".host.cpp" : ".host.c"))
          .str();
  std::string rival;
  if (llvm::Error error =
          claimEntry(directory, hostName, input).moveInto(rival))
    return error;
  if (!rival.empty())
    return llvm::createStringError(
        "'" + directory + "/" + hostName + "' would be written for both '" +
        rival + "' and '" + input + "'; give each a directory of its own");

  llvm::StringMap<const Kernel *> named;
  for (const Kernel &kernel : kernels) {
    SourceLocation place = sources.getExpansionLoc(kernel.region.begin());
    if (llvm::Error error =
            claimEntry(directory, kernel.name, sources.getFilename(place))
                .moveInto(rival))
      return error;
    std::string name = kernel.name;
    if (named.try_emplace(name, &kernel).first->second->image != kernel.image ||
        !rival.empty())
      name += "-" + digestOf(kernel.image).substr(0, 8);
    if (!rival.empty())
      diagnose(ast.getDiagnostics(), DiagnosticsEngine::Warning, place,
               "this kernel's folder is '" + name + "', since '" + kernel.name +
                   "' holds one of '" + rival +
                   "'; give it a name of its own with 'name(...)'");
    if (llvm::Error error = kernel.folder.write((directory + "/" + name).str()))
      return error;
  }
  return writeGeneratedFile(directory, hostName, hostText);
}

} // namespace

void emitHostSource(ASTContext &ast, SourceEditor &editor,
                    ArrayRef<Kernel> kernels, StringRef directory) {
  HostWriter writer(ast, editor, kernels);
  std::string text = writer.write();
  if (ast.getDiagnostics().hasErrorOccurred())
    return;

  if (llvm::Error error = writeDirectory(ast, kernels, directory, text))
    writer.error({}, "--wafer-emit: " + toString(std::move(error)));
}

} // namespace wafer::frontend
