// --wafer-emit: the user's file with its launches in place, for any compiler.

#include "frontend/HostCode.h"

#include "runtime/include/wafer/launch.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Rewrite/Core/Rewriter.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace clang;

namespace wafer::frontend {
namespace {

class HostWriter {
public:
  explicit HostWriter(ASTContext &ast)
      : ast(ast), sources(ast.getSourceManager()),
        rewriter(sources, ast.getLangOpts()) {}

  void add(const Kernel &kernel);
  std::string finish();
  void error(SourceLocation location, const Twine &message) {
    diagnose(ast.getDiagnostics(), DiagnosticsEngine::Error, location, message);
  }

private:
  std::string spell(const Root &root);
  std::string layoutChecks(const Kernel &kernel);
  CharSourceRange rangeOfAnnotation(const Region &region);
  SourceLocation endOf(const Stmt *statement);
  SourceLocation startOfPragmas(SourceLocation location);
  bool isWrittenOut(const Region &part);

  ASTContext &ast;
  SourceManager &sources;
  Rewriter rewriter;
  std::string images;
  std::map<SourceLocation, const Kernel *> written;
  std::set<SourceLocation> removed;
};

std::string HostWriter::spell(const Root &root) {
  if (!root.variable)
    return "this";
  if (!ast.getLangOpts().CPlusPlus ||
      root.variable->getParentFunctionOrMethod())
    return root.variable->getNameAsString();
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name = "::";
  llvm::raw_string_ostream out(name);
  root.variable->printQualifiedName(out, policy);
  return name;
}

/// The image finds members by their offsets, which another compiler or another
/// standard library might change.
std::string HostWriter::layoutChecks(const Kernel &kernel) {
  std::string checks;
  for (const Root &root : kernel.roots) {
    const auto *method = dyn_cast<CXXMethodDecl>(kernel.region.function);
    QualType type;
    if (root.variable)
      type = root.variable->getType().getNonReferenceType();
    else if (method && !method->getParent()->isLambda())
      type = method->getThisType();
    bool isPointer = !type.isNull() && type->isPointerType();
    if (isPointer)
      type = type->getPointeeType();
    if (!type.isNull() && type->isRecordType() && !type->isIncompleteType() &&
        ast.getLangOpts().CPlusPlus11)
      checks += llvm::formatv("static_assert(sizeof({0}{1}) == {2}, \"the "
                              "layout has changed; run wafercc again "
                              "with this compiler's flags\"); ",
                              isPointer ? "*" : "", spell(root),
                              ast.getTypeSizeInChars(type).getQuantity());
  }
  return checks;
}

/// Invalid if it cannot be replaced, as when a macro holds more than it.
CharSourceRange HostWriter::rangeOfAnnotation(const Region &region) {
  CharSourceRange range = sources.getExpansionRange(region.annotation);
  if (!sources.isInMainFile(range.getBegin()) ||
      !sources.isBeforeInTranslationUnit(
          range.getBegin(),
          sources.getExpansionLoc(region.statements.back()->getEndLoc())))
    return {};
  range = Lexer::getAsCharRange(range, sources, ast.getLangOpts());
  if (!region.isAttribute)
    return range;
  StringRef text = sources.getBufferData(sources.getMainFileID());
  unsigned begin = sources.getFileOffset(range.getBegin()),
           end = sources.getFileOffset(range.getEnd());
  StringRef before = text.take_front(begin).rtrim(),
            after = text.drop_front(end).ltrim();
  if (before.consume_back("[[") && after.consume_front("]]")) {
    SourceLocation start =
        sources.getLocForStartOfFile(sources.getMainFileID());
    return CharSourceRange::getCharRange(
        start.getLocWithOffset(before.size()),
        start.getLocWithOffset(text.size() - after.size()));
  }
  return region.annotation.getBegin().isMacroID() ? range : CharSourceRange();
}

/// Past the statement's last token, and the semicolon that its range leaves
/// out.
SourceLocation HostWriter::endOf(const Stmt *statement) {
  while (const auto *directive = dyn_cast<OMPExecutableDirective>(statement))
    statement = directive->getRawStmt();
  SourceLocation last =
      sources.getExpansionRange(statement->getEndLoc()).getEnd();
  // `#pragma endscop` closes a block where it starts.
  if (*sources.getCharacterData(last) == '#')
    return last;
  std::optional<Token> next =
      Lexer::findNextToken(last, sources, ast.getLangOpts());
  if (next && next->is(tok::semi))
    last = next->getLocation();
  return Lexer::getLocForEndOfToken(last, 0, sources, ast.getLangOpts());
}

/// Lines such as `#pragma omp for` belong to the statement after them.
SourceLocation HostWriter::startOfPragmas(SourceLocation location) {
  unsigned offset = sources.getFileOffset(location);
  StringRef text =
      sources.getBufferData(sources.getMainFileID()).take_front(offset);
  while (true) {
    StringRef earlier = text.rtrim();
    size_t start = earlier.rfind('\n') + 1;
    while (earlier.take_front(start).rtrim().ends_with("\\"))
      start = earlier.take_front(start).rtrim().rfind('\n') + 1;
    StringRef line = earlier.drop_front(start).ltrim();
    if (!line.consume_front("#") || !line.ltrim().starts_with("pragma") ||
        line.contains("scop"))
      return location.getLocWithOffset(int(text.size()) - int(offset));
    text = text.take_front(start);
  }
}

/// Whether no macro holds both a statement of the part and one outside it.
bool HostWriter::isWrittenOut(const Region &part) {
  SourceLocation begin = part.statements.front()->getBeginLoc(),
                 end = part.statements.back()->getEndLoc();
  return (begin.isFileID() || Lexer::isAtStartOfMacroExpansion(
                                  begin, sources, ast.getLangOpts())) &&
         (end.isFileID() ||
          Lexer::isAtEndOfMacroExpansion(end, sources, ast.getLangOpts())) &&
         llvm::all_of(part.exported, [](const VarDecl *variable) {
           return variable->getLocation().isFileID();
         });
}

void HostWriter::add(const Kernel &kernel) {
  const Region &region = kernel.region;
  SourceLocation place = region.isPart
                             ? region.statements.front()->getBeginLoc()
                             : region.annotation.getBegin();
  const char *wayOut =
      "; compile this file with wafercc instead, which needs no host code";
  auto [other, isNew] = written.try_emplace(place, &kernel);
  if (!isNew) {
    if (other->second->image != kernel.image)
      error(place, Twine("--wafer-emit cannot write one launch for "
                         "instantiations that differ") +
                       wayOut);
    return;
  }
  CharSourceRange annotation = rangeOfAnnotation(region);
  SourceLocation begin = sources.getExpansionLoc(place);
  if (annotation.isInvalid() || (region.isPart && !isWrittenOut(region)))
    return error(place, Twine("--wafer-emit rewrites only loops that are "
                              "written out in the main file") +
                            wayOut);
  for (const CXXRecordDecl *closure : kernel.closures)
    if (closure->capture_size() > 1)
      return error(closure->getLocation(),
                   "--wafer-emit cannot tell where another compiler puts this "
                   "lambda's captures; "
                   "define the lambda inside the annotated statement");

  std::string image = "wafer_image_" + std::to_string(written.size());
  images += "\nstatic const char " + image + "[] =";
  constexpr size_t width = 72;
  for (StringRef rest = kernel.image; !rest.empty(); rest = rest.substr(width))
    images += "\n    \"" + rest.take_front(width).str() + "\"";
  images += ";\n";

  std::string launch;
  for (const VarDecl *variable : region.exported) {
    llvm::raw_string_ostream out(launch);
    variable->getType().getCanonicalType().getUnqualifiedType().print(
        out, ast.getPrintingPolicy(), variable->getName());
    out << "; ";
    rewriter.RemoveText(CharSourceRange::getCharRange(
        sources.getExpansionLoc(variable->getBeginLoc()),
        variable->getLocation()));
  }
  launch += llvm::formatv("{{ {0}if (!wafer_launch({1}, {2}",
                          layoutChecks(kernel), WAFER_ABI_VERSION, image);
  for (const Root &root : kernel.roots) {
    if (root.sizeDepth)
      launch +=
          ", sizeof(" + std::string(*root.sizeDepth, '*') + spell(root) + ")";
    else
      launch += (root.variable ? ", &" : ", ") + spell(root);
  }
  if (!region.isPart)
    rewriter.ReplaceText(annotation, launch + ")) {");
  else
    rewriter.InsertText(startOfPragmas(begin), launch + ")) {\n");
  if (region.isPart && removed.insert(annotation.getBegin()).second)
    rewriter.RemoveText(annotation);
  SourceLocation end = endOf(region.statements.back());
  bool isLineStart = *sources.getCharacterData(end) == '#';
  rewriter.InsertText(end, " wafer_ran_on_host(" + image + "); } }" +
                               (isLineStart ? "\n" : ""));
}

std::string HostWriter::finish() {
  std::string text;
  llvm::raw_string_ostream out(text);
  rewriter.getEditBuffer(sources.getMainFileID()).write(out);
  StringRef body = text;
  body.consume_front("\xEF\xBB\xBF");
  return "/* Written by wafercc: the original file, with a launch at each "
         "annotated\n"
         "   statement. Link it with -lwafer_rt. */\n"
         "#include <wafer/launch.h>\n" +
         images + "\n" + body.str();
}

} // namespace

void emitHostSource(ASTContext &ast, ArrayRef<Kernel> kernels,
                    StringRef directory) {
  HostWriter writer(ast);
  for (const Kernel &kernel : kernels)
    writer.add(kernel);
  if (ast.getDiagnostics().hasErrorOccurred())
    return;

  auto check = [&](llvm::Error error) {
    if (error)
      writer.error({}, "--wafer-emit: " + toString(std::move(error)));
  };
  const SourceManager &sources = ast.getSourceManager();
  StringRef input = sources.getBufferName(
      sources.getLocForStartOfFile(sources.getMainFileID()));
  check(writeGeneratedFile(
      directory,
      (llvm::sys::path::stem(input) +
       (ast.getLangOpts().CPlusPlus ? ".host.cpp" : ".host.c"))
          .str(),
      writer.finish()));
  llvm::StringMap<const Kernel *> named;
  for (const Kernel &kernel : kernels) {
    auto [first, isNew] = named.try_emplace(kernel.name, &kernel);
    SmallString<128> path = directory;
    if (isNew || first->second->image == kernel.image)
      llvm::sys::path::append(path, kernel.name);
    else
      llvm::sys::path::append(path, kernel.name + "-" +
                                        digestOf(kernel.image).substr(0, 8));
    check(kernel.folder.write(path));
  }
}

} // namespace wafer::frontend
