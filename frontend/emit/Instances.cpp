// A template's body asks which instantiation it is in by passing its parameters
// to a function at the end of the file, where all their values have names.

#include "frontend/emit/Instances.h"

#include "frontend/source/Sites.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/QualTypeNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace wafer::frontend {

std::optional<unsigned> positionInPack(const ValueDecl *variable) {
  const auto *function = dyn_cast<FunctionDecl>(variable->getDeclContext());
  const FunctionDecl *pattern =
      function ? function->getTemplateInstantiationPattern() : nullptr;
  auto isNamesake = [&](const ParmVarDecl *parameter) {
    return parameter->getDeclName() == variable->getDeclName();
  };
  if (!isa<ParmVarDecl>(variable) || !pattern ||
      llvm::none_of(pattern->parameters(), [&](const ParmVarDecl *parameter) {
        return parameter->isParameterPack() && isNamesake(parameter);
      }))
    return std::nullopt;
  return llvm::find(function->parameters(), variable) -
         llvm::find_if(function->parameters(), isNamesake);
}

const LambdaExpr *Instances::lambdaOf(const CXXRecordDecl *closure) {
  struct Finder : DynamicRecursiveASTVisitor {
    bool VisitLambdaExpr(LambdaExpr *lambda) override {
      found[lambda->getLambdaClass()] = lambda;
      return true;
    }
    decltype(lambdas) found;
  };
  if (lambdas.empty()) {
    Finder finder;
    finder.ShouldVisitTemplateInstantiations = true;
    finder.ShouldVisitImplicitCode = true;
    finder.TraverseAST(ast);
    lambdas = std::move(finder.found);
  }
  const LambdaExpr *lambda = lambdas.lookup(closure);
  return lambda && editor.canEdit(lambda->getBeginLoc()) ? lambda : nullptr;
}

void Instances::fixLayout(const CXXRecordDecl *closure) {
  if (closure->capture_size() < 2 ||
      (closure->getLambdaCaptureDefault() == LCD_None &&
       llvm::all_of(closure->captures(),
                    std::mem_fn(&LambdaCapture::isExplicit))))
    return;
  const LambdaExpr *lambda = lambdaOf(closure);
  bool isPossible = lambda;
  std::string list;
  for (const LambdaCapture &capture : closure->captures()) {
    isPossible &= !capture.capturesVLAType();
    if (capture.isExplicit() || capture.capturesVLAType())
      continue;
    std::string name = "this";
    if (capture.capturesVariable()) {
      std::optional<unsigned> position =
          positionInPack(capture.getCapturedVar());
      if (position > 0U)
        continue;
      name = (capture.getCaptureKind() == LCK_ByRef ? "&" : "") +
             capture.getCapturedVar()->getNameAsString() +
             (position ? "..." : "");
    }
    list += (&capture == closure->captures_begin() ? "" : ", ") + name;
  }
  auto [known, isNew] = captureLists.try_emplace(closure->getLocation(), list);
  if (!isPossible || known->second != list) {
    diagnose(ast.getDiagnostics(), DiagnosticsEngine::Error,
             closure->getLocation(),
             "--wafer-emit cannot tell where another compiler puts this "
             "lambda's captures; list them all, with no array of variable "
             "length, or define the lambda inside the annotated statement");
    return;
  }
  if (!isNew)
    return;
  SourceLocation last = lambda->getCaptureDefaultLoc();
  if (std::optional<Token> next = editor.tokenAfter(last);
      next && next->is(tok::comma))
    last = next->getLocation();
  editor.remove(lambda->getCaptureDefaultLoc(), last);
  editor.insertBefore(lambda->getIntroducerRange().getEnd(), list);
}

/// Nothing if it has no name at the end of the file.
std::optional<Instances::Fact>
Instances::factOf(const TemplateArgument &argument) {
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  if (argument.getKind() == TemplateArgument::Integral)
    return Fact{
        llvm::formatv("wafer_host::Constant<long long, {0}>",
                      argument.getAsIntegral().extOrTrunc(64).getSExtValue())};
  if (argument.getKind() == TemplateArgument::Declaration &&
      isa<FunctionDecl>(argument.getAsDecl())) {
    std::optional<Fact> type = factOf(argument.getParamTypeForDecl());
    if (!type || !argument.getParamTypeForDecl()->isFunctionPointerType())
      return std::nullopt;
    std::string name;
    llvm::raw_string_ostream out(name);
    argument.getAsDecl()->getNameForDiagnostic(out, policy, /*Qualified=*/true);
    return Fact{"wafer_host::Constant<" + type->value + ", &::" + name + " >"};
  }
  if (argument.getKind() != TemplateArgument::Type)
    return std::nullopt;

  QualType type = ast.getUnqualifiedArrayType(
      argument.getAsType().getNonReferenceType().getCanonicalType());
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record && record->isLambda() && lambdaOf(record))
    return Fact{llvm::formatv("wafer_host::Lambda<{0}>",
                              lambdaNumbers
                                  .try_emplace(record->getLocation(),
                                               lambdaNumbers.size() + 1)
                                  .first->second),
                record};
  if (type->hasUnnamedOrLocalType() || type->isVariablyModifiedType() ||
      (record && (record->getAccess() == AS_private ||
                  record->getAccess() == AS_protected)))
    return std::nullopt;
  return Fact{TypeName::getFullyQualifiedName(type, ast, policy)};
}

void Instances::addArguments(Facts &facts,
                             const TemplateParameterList *parameters,
                             ArrayRef<TemplateArgument> arguments) {
  for (auto [parameter, argument] : llvm::zip(*parameters, arguments)) {
    if (!parameter->getIdentifier() || parameter->isImplicit())
      continue;
    std::string name = parameter->getNameAsString();
    if (const auto *constant = dyn_cast<NonTypeTemplateParmDecl>(parameter))
      name = constant->getType()->isFunctionPointerType() ||
                     argument.getKind() == TemplateArgument::Declaration
                 ? "wafer_host::Constant<decltype(" + name + "), " + name + ">"
                 : "wafer_host::Constant<long long, (long long)" + name + ">";
    if (argument.getKind() != TemplateArgument::Pack) {
      if (std::optional<Fact> fact = factOf(argument))
        facts.emplace(name, *fact);
      continue;
    }
    std::vector<std::string> values;
    for (const TemplateArgument &element : argument.pack_elements())
      if (std::optional<Fact> fact = factOf(element); fact && !fact->closure)
        values.push_back(fact->value);
    if (values.size() == argument.pack_size())
      facts.emplace(name + "...", Fact{llvm::join(values, ", ")});
  }
}

Instances::Facts Instances::factsOf(const FunctionDecl *innermost) {
  Facts facts;
  auto addType = [&](const std::string &name, QualType type) {
    if (std::optional<Fact> fact = factOf(type))
      facts.emplace(name, *fact);
  };
  bool isInsideClass = true;
  for (const DeclContext *scope = innermost; scope;
       scope = scope->getParent()) {
    if (const auto *function = dyn_cast<FunctionDecl>(scope)) {
      const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
      if (!pattern)
        continue;
      isInsideClass &= !pattern->isOutOfLine();
      if (const FunctionTemplateDecl *written =
              pattern->getDescribedFunctionTemplate();
          written && function->getTemplateSpecializationArgs())
        addArguments(facts, written->getTemplateParameters(),
                     function->getTemplateSpecializationArgs()->asArray());
      // The type of an `auto` parameter has no other name.
      for (const ParmVarDecl *parameter : function->parameters())
        if (parameter->getIdentifier() && !positionInPack(parameter) &&
            pattern->getDescribedFunctionTemplate() &&
            llvm::any_of(*pattern->getDescribedFunctionTemplate()
                              ->getTemplateParameters(),
                         std::mem_fn(&Decl::isImplicit)))
          addType("decltype(" + parameter->getNameAsString() + ")",
                  parameter->getType());
    } else if (const auto *record =
                   dyn_cast<ClassTemplateSpecializationDecl>(scope)) {
      addType(record->getNameAsString(), ast.getCanonicalTagType(record));
      const CXXRecordDecl *pattern = record->getTemplateInstantiationPattern();
      if (isInsideClass && pattern && pattern->getDescribedTemplateParams())
        addArguments(facts, pattern->getDescribedTemplateParams(),
                     record->getTemplateInstantiationArgs().asArray());
    }
  }
  return facts;
}

void Instances::number(const CXXRecordDecl *closure) {
  if (!numberedLambdas.insert(closure->getLocation()).second)
    return;
  const LambdaExpr *lambda = lambdaOf(closure);
  editor.insertBefore(lambda->getBeginLoc(),
                      llvm::formatv("wafer_host::numbered<{0}>(",
                                    lambdaNumbers.at(closure->getLocation())));
  editor.insertAfter(lambda->getEndLoc(), ")");
}

void Instances::tellApart(ArrayRef<const FunctionDecl *> all) {
  auto facts =
      llvm::map_to_vector(all, [&](auto *one) { return factsOf(one); });
  std::vector<std::string> names, keys(all.size());
  auto countKeys = [](ArrayRef<std::string> keys) {
    return std::set(keys.begin(), keys.end()).size();
  };
  // Numbering a lambda changes more of the user's text, so that comes last.
  for (bool takesLambdas : {false, true})
    for (const auto &[name, first] : facts.front()) {
      if (llvm::any_of(facts, [&](const Facts &one) {
            return !one.contains(name) ||
                   (one.at(name).closure && !takesLambdas);
          }))
        continue;
      std::vector<std::string> longer = keys;
      for (auto [key, one] : llvm::zip(longer, facts))
        key += (key.empty() || one.at(name).value.empty() ? "" : ", ") +
               one.at(name).value;
      if (countKeys(longer) == countKeys(keys))
        continue;
      keys = std::move(longer);
      names.push_back(name);
      for (const Facts &one : facts)
        if (one.at(name).closure)
          number(one.at(name).closure);
    }

  std::string which = "wafer_instance_" + std::to_string(conditions.size() + 1);
  declarations += "static int " + which + "_of(const void *key);\n";
  definitions += "\nstatic int " + which + "_of(const void *key) {\n";
  for (auto [position, function, key] : llvm::enumerate(all, keys)) {
    size_t first = llvm::find(keys, key) - keys.begin();
    conditions[function] = llvm::formatv("{0} == {1}", which, first);
    if (first == position)
      definitions += llvm::formatv(
          "  if (key == wafer_host::keyOf<{0} >())\n    return {1};\n", key,
          first);
  }
  definitions += "  wafer_unknown_instance();\n}\n";
  const Stmt *body = all.front()->getBody();
  while (!isa<CompoundStmt>(body))
    body = *body->child_begin();
  editor.insertAfter(
      body->getBeginLoc(),
      llvm::formatv(" const int {0} = {0}_of(wafer_host::keyOf<{1} >());",
                    which, llvm::join(names, ", ")));
}

std::string Instances::conditionFor(const FunctionDecl *function,
                                    ArrayRef<const FunctionDecl *> all) {
  if (!conditions.contains(function))
    tellApart(all);
  return conditions.at(function);
}

} // namespace wafer::frontend
