#include "frontend/emit/SourceEditor.h"

#include "frontend/source/Syntax.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace wafer::frontend {

static constexpr int lastOrder = INT_MAX;

class SourceEditor::Watcher : public PPCallbacks {
public:
  explicit Watcher(SourceEditor &editor) : editor(editor) {}

  void InclusionDirective(SourceLocation hash, const Token &, StringRef name,
                          bool isAngled, CharSourceRange range,
                          OptionalFileEntryRef file, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!file)
      return;
    Position end = editor.positionOf(range.getEnd());
    if (range.getEnd().isMacroID())
      end = editor.positionOf(editor.preprocessor.getLocForEndOfToken(
          editor.sources.getExpansionRange(range.getBegin()).getEnd()));
    editor.includes.push_back(
        {editor.positionOf(hash), end, name.str(), isAngled, *file});
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile &&
        !editor.includes.empty() &&
        editor.includes.back().entry == editor.sources.getFileEntryForID(file))
      editor.includes.back().entered = file;
  }

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (isOneOf(name.getIdentifierInfo()->getName(),
                {"__LINE__", "__FILE__", "__FILE_NAME__"}))
      editor.filesThatSeeLines.insert(
          editor.positionOf(name.getLocation()).file);
  }

private:
  SourceEditor &editor;
};

SourceEditor::SourceEditor(Preprocessor &preprocessor)
    : preprocessor(preprocessor), sources(preprocessor.getSourceManager()) {
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(*this));
  preprocessor.setTokenWatcher([this](const Token &token) { watch(token); });
}

/// A macro that is written out loses its pragmas, whose tokens have no text.
void SourceEditor::watch(const Token &token) {
  if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openacc,
                    tok::annot_pragma_openmp_end,
                    tok::annot_pragma_openacc_end))
    isInDirective =
        token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openacc);
  if (token.getLocation().isMacroID() && !isInDirective &&
      !token.isAnnotation() && token.getLength() > 0)
    expansionOf(token.getLocation()).tokens.push_back(token);
}

SourceEditor::Position SourceEditor::positionOf(SourceLocation location) const {
  auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  return {file, offset};
}

SourceEditor::Expansion &SourceEditor::expansionOf(SourceLocation token) {
  Position start = positionOf(token);
  Expansion &expansion = expansions[start.file][start.offset];
  SourceLocation last = sources.getExpansionRange(token).getEnd();
  expansion.end = std::max(
      expansion.end, positionOf(preprocessor.getLocForEndOfToken(last)).offset);
  return expansion;
}

static unsigned indexOf(SourceLocation location, ArrayRef<Token> tokens) {
  return llvm::find_if(tokens,
                       [&](const Token &token) {
                         return token.getLocation() == location;
                       }) -
         tokens.begin();
}

SourceEditor::Position SourceEditor::before(SourceLocation token) {
  Position position = positionOf(token);
  if (token.isFileID())
    return position;
  Expansion &expansion = expansionOf(token);
  position.token = indexOf(token, expansion.tokens);
  // A pragma has no token of its own, and stands before the next one.
  if (position.token == expansion.tokens.size())
    position.token = llvm::count_if(expansion.tokens, [&](const Token &other) {
      return sources.isBeforeInTranslationUnit(other.getLocation(), token);
    });
  expansion.isWrittenOut |= position.token > 0;
  return position;
}

SourceEditor::Position SourceEditor::after(SourceLocation token) {
  if (token.isFileID())
    return positionOf(preprocessor.getLocForEndOfToken(token));
  Position position = positionOf(token);
  Expansion &expansion = expansionOf(token);
  position.token = indexOf(token, expansion.tokens) + 1;
  if (position.token >= expansion.tokens.size())
    return {position.file, expansion.end};
  expansion.isWrittenOut = true;
  return position;
}

bool SourceEditor::canEdit(SourceLocation token) const {
  for (FileID file = positionOf(token).file; file != sources.getMainFileID();) {
    auto include = llvm::find_if(
        includes, [&](const Include &one) { return one.entered == file; });
    if (include == includes.end())
      return false;
    file = include->begin.file;
  }
  return true;
}

void SourceEditor::addEdit(Position begin, Position end, std::string text,
                           int order) {
  edits[begin.file].push_back({begin, end, std::move(text), order});
}

void SourceEditor::insertBefore(SourceLocation token, std::string text) {
  Position position = before(token);
  addEdit(position, position, std::move(text), ++editCount);
}

void SourceEditor::insertAfter(SourceLocation token, std::string text) {
  Position position = after(token);
  addEdit(position, position, std::move(text), -++editCount);
}

/// Where the pragmas start that end `text`, with the conditions around them.
static size_t startOfPragmas(StringRef text) {
  size_t best = text.size();
  bool sawPragma = false;
  for (int depth = 0; depth >= 0;) {
    text = text.rtrim();
    if (text.ends_with("*/") && text.contains("/*")) {
      text = text.take_front(text.rfind("/*"));
      continue;
    }
    size_t start = text.rfind('\n') + 1;
    while (text.take_front(start).rtrim().ends_with("\\"))
      start = text.take_front(start).rtrim().rfind('\n') + 1;
    StringRef line = text.drop_front(start).ltrim();
    text = text.take_front(start);
    if (line.starts_with("//"))
      continue;
    if (!line.consume_front("#") && !line.starts_with("_Pragma"))
      break;
    line = line.ltrim();
    if (line.starts_with("pragma") || line.starts_with("_Pragma")) {
      if (line.contains("scop") || line.ends_with(";"))
        break;
      sawPragma |= !line.contains("wafer");
    } else if (line.starts_with("endif") || line.starts_with("if")) {
      depth += line.starts_with("if") ? -1 : 1;
    } else if (depth == 0) {
      break;
    }
    if (depth == 0 && std::exchange(sawPragma, false))
      best = start;
  }
  return best;
}

std::string SourceEditor::newLineAt(Position position) const {
  StringRef line =
      sources.getBufferData(position.file).take_front(position.offset);
  line = line.drop_front(line.rfind('\n') + 1);
  return "\n" + line.take_while(isHorizontalWhitespace).str();
}

std::string SourceEditor::newLineAt(SourceLocation token) const {
  return newLineAt(positionOf(token));
}

void SourceEditor::insertBeforeStatement(SourceLocation token,
                                         std::string text) {
  Position position = before(token);
  StringRef buffer = sources.getBufferData(position.file);
  if (position.token == 0)
    position.offset = startOfPragmas(buffer.take_front(position.offset));
  // The statement goes on with the indentation that it had.
  text += newLineAt(position);
  addEdit(position, position, std::move(text), ++editCount);
}

void SourceEditor::remove(SourceLocation first, SourceLocation last) {
  addEdit(before(first), after(last), "", lastOrder);
}

void SourceEditor::removeUpTo(SourceLocation first, SourceLocation next) {
  addEdit(before(first), before(next), "", lastOrder);
}

void SourceEditor::removePragma(SourceLocation first, SourceLocation last) {
  if (first.isFileID())
    return remove(first, sources.getExpansionRange(last).getEnd());
  expansionOf(first).isWrittenOut = true;
  edits[positionOf(first).file];
}

std::optional<Token> SourceEditor::tokenAfter(SourceLocation token) {
  if (token.isMacroID()) {
    ArrayRef<Token> tokens = expansionOf(token).tokens;
    if (unsigned next = indexOf(token, tokens) + 1; next < tokens.size())
      return tokens[next];
  }
  std::optional<Token> next =
      Lexer::findNextToken(sources.getExpansionRange(token).getEnd(), sources,
                           preprocessor.getLangOpts());
  if (!next)
    return next;
  Position place = positionOf(next->getLocation());
  auto macro = expansions[place.file].find(place.offset);
  if (macro != expansions[place.file].end() && !macro->second.tokens.empty())
    return macro->second.tokens.front();
  return next;
}

StringRef SourceEditor::textUpTo(SourceLocation first,
                                 SourceLocation next) const {
  Position begin = positionOf(first), end = positionOf(next);
  if (begin.file != end.file || next.isMacroID())
    return "";
  return sources.getBufferData(begin.file).slice(begin.offset, end.offset);
}

/// The edited headers, and all that include one, lest the original come in too.
std::set<const FileEntry *> SourceEditor::headersToWriteOut() const {
  std::set<const FileEntry *> headers;
  for (const auto &[file, changes] : edits)
    headers.insert(sources.getFileEntryForID(file));
  for (size_t known = 0;
       std::exchange(known, headers.size()) != headers.size();)
    for (const Include &include : includes)
      if (headers.contains(include.entry))
        headers.insert(sources.getFileEntryForID(include.begin.file));
  return headers;
}

/// `folder` is how an #include of the main file would reach that of `file`.
void SourceEditor::editIncludes(FileID file, StringRef folder,
                                const std::set<const FileEntry *> &writtenOut) {
  namespace path = llvm::sys::path;
  for (const Include &include : includes) {
    if (include.begin.file != file)
      continue;
    SmallString<128> beside = path::parent_path(
        sources.getBufferName(sources.getLocForStartOfFile(file)));
    path::append(beside, include.name);
    OptionalFileEntryRef sibling =
        sources.getFileManager().getOptionalFileRef(beside);
    SmallString<128> name;
    if (!include.isAngled && sibling &&
        &sibling->getFileEntry() == include.entry)
      name = folder;
    path::append(name, include.name);

    std::string text;
    if (!writtenOut.contains(include.entry)) {
      if (name == include.name)
        continue;
      text = ("#include \"" + name + "\"").str();
    } else if (include.entered.isValid()) {
      editIncludes(include.entered, path::parent_path(name), writtenOut);
      // As a literal, a name cannot end the comment or the line.
      llvm::raw_string_ostream out(text);
      out << "// The header \"";
      out.write_escaped(name);
      out << "\", with its launches:\n"
          << textOf(include.entered) << "\n\n// The end of the header.\n";
    }
    addEdit(include.begin, include.end, std::move(text), lastOrder);
  }
}

/// Empty if the file cannot tell.
std::string SourceEditor::lineDirective(Position position) const {
  if (!filesThatSeeLines.contains(position.file))
    return "";
  PresumedLoc place = sources.getPresumedLoc(
      sources.getComposedLoc(position.file, position.offset));
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "\n#line " << place.getLine() << " \"";
  out.write_escaped(place.getFilename()) << "\"\n";
  return text;
}

std::string SourceEditor::textOf(FileID file) {
  // First the macros, noting where their tokens go and how far the rest moves.
  StringRef original = sources.getBufferData(file);
  std::string expanded;
  std::map<std::pair<unsigned, unsigned>, size_t> moved = {{{0, 0}, 0}};
  unsigned done = 0;
  for (const auto &[offset, expansion] : expansions[file]) {
    if (!expansion.isWrittenOut || offset < done)
      continue;
    expanded += original.slice(done, offset);
    for (auto [index, token] : llvm::enumerate(expansion.tokens)) {
      moved[{offset, index}] = expanded.size();
      expanded += preprocessor.getSpelling(token) + " ";
    }
    moved[{offset, expansion.tokens.size()}] = expanded.size();
    done = expansion.end;
    expanded.append(original.slice(offset, done).count('\n'), '\n');
    moved[{done, 0}] = expanded.size();
  }
  expanded += original.drop_front(done);
  auto offsetOf = [&](Position position) -> size_t {
    auto [from, to] =
        *std::prev(moved.upper_bound({position.offset, position.token}));
    return to + position.offset - from.first;
  };

  std::vector<Edit> &changes = edits[file];
  llvm::sort(changes, [&](const Edit &a, const Edit &b) {
    return std::pair(offsetOf(a.begin), a.order) <
           std::pair(offsetOf(b.begin), b.order);
  });
  std::string text = lineDirective({file});
  size_t copied = original.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (const Edit &edit : changes) {
    text += StringRef(expanded).slice(copied, offsetOf(edit.begin));
    text += edit.text;
    if (StringRef(edit.text).contains('\n') ||
        StringRef(expanded)
            .slice(offsetOf(edit.begin), offsetOf(edit.end))
            .contains('\n'))
      text += lineDirective(edit.end);
    copied = std::max(copied, offsetOf(edit.end));
  }
  text += StringRef(expanded).drop_front(copied);
  if (file == sources.getMainFileID())
    return text;
  return llvm::Regex("^[ \t]*#[ \t]*pragma[ \t]+once", llvm::Regex::Newline)
      .sub("", text);
}

std::string SourceEditor::text() {
  editIncludes(sources.getMainFileID(), "", headersToWriteOut());
  return textOf(sources.getMainFileID());
}

} // namespace wafer::frontend
