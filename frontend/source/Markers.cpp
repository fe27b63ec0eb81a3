#include "frontend/source/Markers.h"

#include "frontend/source/Sites.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace wafer::frontend {
namespace {

bool sawAnnotation = false;

/// Makes the tokens of a marker, and hands them to the parser.
class Injection {
public:
  Injection(Preprocessor &preprocessor, SourceLocation location)
      : preprocessor(preprocessor), location(location) {}

  Token &add(tok::TokenKind kind) {
    Token &token = tokens.emplace_back();
    token.startToken();
    token.setKind(kind);
    token.setLocation(location);
    if (const char *keyword = tok::getKeywordSpelling(kind))
      token.setIdentifierInfo(preprocessor.getIdentifierInfo(keyword));
    return token;
  }

  void addMarker(StringRef clauses, SourceLocation end) {
    sawAnnotation = true;
    for (tok::TokenKind kind : {tok::kw_switch, tok::l_paren, tok::l_paren,
                                tok::kw_void, tok::r_paren})
      add(kind);
    preprocessor.CreateString("\"" + markerText.str() +
                                  Lexer::Stringify(clauses) + "\"",
                              add(tok::string_literal));
    add(tok::comma);
    preprocessor.CreateString("0", add(tok::numeric_constant));
    location = end;
    for (tok::TokenKind kind : {tok::r_paren, tok::kw_default, tok::colon})
      add(kind);
  }

  /// For -E: the pragma again, as text that leaves the line numbers right.
  void addSpelling(const std::string &text, PragmaIntroducerKind kind,
                   SourceLocation end) {
    auto addText = [&](const std::string &spelling) {
      Token &token = add(tok::unknown);
      token.setFlag(Token::StartOfLine);
      preprocessor.CreateString(spelling, token, location, location);
    };
    if (kind != PIK_HashPragma) {
      addText("\n#pragma wafer" + text + "\n");
      return addText(" ");
    }
    const SourceManager &sources = preprocessor.getSourceManager();
    unsigned lines = sources.getSpellingLineNumber(end) + 1 -
                     sources.getSpellingLineNumber(location);
    addText("#pragma wafer" + text + std::string(lines, '\n'));
  }

  void enter() {
    auto copy = std::make_unique<Token[]>(tokens.size());
    llvm::copy(tokens, copy.get());
    preprocessor.EnterTokenStream(std::move(copy), tokens.size(),
                                  /*DisableMacroExpansion=*/true,
                                  /*IsReinject=*/false);
  }

private:
  Preprocessor &preprocessor;
  SourceLocation location;
  SmallVector<Token, 12> tokens;
};

/// A marker before a declaration would hide the declaration, and so cause
/// errors that have nothing to do with it.
bool isClearlyMisplaced(Preprocessor &preprocessor, SourceLocation last) {
  if (!last.isFileID() ||
      preprocessor.getSourceManager().isWrittenInScratchSpace(last))
    return false;
  std::optional<Token> next = Lexer::findNextToken(
      last, preprocessor.getSourceManager(), preprocessor.getLangOpts());
  if (!next || next->isOneOf(tok::hash, tok::l_brace, tok::l_square))
    return false;
  if (next->isNot(tok::raw_identifier))
    return true;
  StringRef word = next->getRawIdentifier();
  return word != "for" && word != "while" && word != "do" &&
         !preprocessor.isMacroDefined(word);
}

struct StencilHandler : PragmaHandler {
  StencilHandler() : PragmaHandler("wafer") {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer,
                    Token &token) override {
    SourceLocation last = token.getLocation();
    SmallVector<std::string> words;
    SmallVector<SourceLocation> places;
    std::string spelling;
    // Numbers may come from macros, but the names of clauses never do.
    for (int depth = 0;;
         depth += token.is(tok::l_paren) - token.is(tok::r_paren)) {
      if (depth > 0)
        preprocessor.Lex(token);
      else
        preprocessor.LexUnexpandedToken(token);
      if (token.isOneOf(tok::eod, tok::eof))
        break;
      words.push_back(preprocessor.getSpelling(token));
      spelling += (token.hasLeadingSpace() ? " " : "") + words.back();
      places.push_back(last = token.getLocation());
    }

    // Clang would print it with macros unexpanded, and so -save-temps would
    // lose their values and ccache would not see them change.
    if (preprocessor.isPreprocessedOutput()) {
      Injection injection(preprocessor, introducer.Loc);
      injection.addSpelling(spelling, introducer.Kind, token.getLocation());
      return injection.enter();
    }

    auto error = [&](SourceLocation location, const Twine &message) {
      return diagnose(preprocessor.getDiagnostics(), DiagnosticsEngine::Error,
                      location, message);
    };
    if (words.empty() || words[0] != "stencil") {
      error(words.empty() ? last : places[0],
            "expected 'stencil' after '#pragma wafer'");
      return;
    }
    Clauses clauses;
    if (std::optional<ClauseError> wrong =
            parseClauses(ArrayRef(words).drop_front(), clauses)) {
      SourceLocation place = places[wrong->word + 1];
      error(place, wrong->message)
          << (wrong->replacement.empty()
                  ? FixItHint()
                  : FixItHint::CreateReplacement(place, wrong->replacement));
      return;
    }
    if (introducer.Kind == PIK_HashPragma &&
        isClearlyMisplaced(preprocessor, last)) {
      error(introducer.Loc, misplacedMessage);
      return;
    }
    words[0].clear();
    Injection injection(preprocessor, introducer.Loc);
    injection.addMarker(llvm::join(words, " "), last);
    injection.enter();
  }
};

/// `#pragma scop` and `#pragma endscop` become a marked block.
struct ScopHandler : PragmaHandler {
  using PragmaHandler::PragmaHandler;

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer,
                    Token &token) override {
    SourceLocation last = token.getLocation();
    preprocessor.DiscardUntilEndOfDirective();
    Injection injection(preprocessor, introducer.Loc);
    if (getName() == "scop")
      injection.addMarker("", last);
    injection.add(getName() == "scop" ? tok::l_brace : tok::r_brace);
    injection.enter();
  }
};

struct StencilAttribute : ParsedAttrInfo {
  StencilAttribute() {
    static constexpr Spelling spellings[] = {
        {ParsedAttr::AS_CXX11, "wafer::stencil"},
        {ParsedAttr::AS_C23, "wafer::stencil"}};
    Spellings = spellings;
    IsStmt = true;
  }

  AttrHandling handleStmtAttribute(Sema &sema, Stmt *, const ParsedAttr &parsed,
                                   class Attr *&result) const override {
    sawAnnotation = true;
    result = AnnotateAttr::Create(sema.Context, markerText, nullptr, 0,
                                  parsed.getRange());
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<StencilAttribute>
    registration("wafer::stencil", "runs a loop on the wafer");
const PragmaHandlerRegistry::Add<StencilHandler>
    pragmaRegistration("wafer", "runs a loop on the wafer");

} // namespace

void addPragmaHandlers(Preprocessor &preprocessor, const Flags &flags) {
  // In Clang's registry these would also run under -E, and mangle its output.
  if (flags.scop) {
    preprocessor.AddPragmaHandler(new ScopHandler("scop"));
    preprocessor.AddPragmaHandler(new ScopHandler("endscop"));
  }
}

bool mayHaveMarkers(const Preprocessor &preprocessor) {
  return sawAnnotation || preprocessor.getExternalSource();
}

} // namespace wafer::frontend
