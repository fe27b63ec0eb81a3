// Edits the user's source by its tokens, wherever they came from. A macro with
// an edit inside it is written out, and so is a header, in place of its
// #include.

#ifndef WAFER_FRONTEND_EMIT_SOURCEEDITOR_H
#define WAFER_FRONTEND_EMIT_SOURCEEDITOR_H

#include "clang/Lex/Preprocessor.h"
#include <map>
#include <set>

namespace wafer::frontend {

class SourceEditor {
public:
  /// It must be made before the file is parsed, since it watches the tokens.
  explicit SourceEditor(clang::Preprocessor &preprocessor);

  /// False for a token of a precompiled header, or of one that `-include`
  /// names.
  bool canEdit(clang::SourceLocation token) const;

  /// Text that is added later goes nearer to the token.
  void insertBefore(clang::SourceLocation token, std::string text);
  void insertAfter(clang::SourceLocation token, std::string text);
  /// Also before the lines, such as `#pragma omp for`, that belong to it.
  void insertBeforeStatement(clang::SourceLocation token, std::string text);
  /// Up to the token `last`, or up to the token before `next`.
  void remove(clang::SourceLocation first, clang::SourceLocation last);
  void removeUpTo(clang::SourceLocation first, clang::SourceLocation next);
  /// Removes the `#pragma` or `_Pragma` that starts and ends at these.
  void removePragma(clang::SourceLocation first, clang::SourceLocation last);

  std::optional<clang::Token> tokenAfter(clang::SourceLocation token);
  /// A line break, and the indentation of the token's line.
  std::string newLineAt(clang::SourceLocation token) const;
  /// The text between two tokens of one file, or else empty.
  llvm::StringRef textUpTo(clang::SourceLocation first,
                           clang::SourceLocation next) const;

  /// The main file, edited.
  std::string text();

private:
  class Watcher;

  /// Where a token starts, or the macro that gave the token numbered `token`.
  struct Position {
    clang::FileID file;
    unsigned offset = 0, token = 0;
  };

  struct Edit {
    Position begin, end;
    std::string text;
    /// Among edits at one place, the lower comes first.
    int order;
  };

  struct Expansion {
    unsigned end = 0;
    std::vector<clang::Token> tokens;
    bool isWrittenOut = false;
  };

  struct Include {
    Position begin, end;
    std::string name;
    bool isAngled;
    const clang::FileEntry *entry;
    /// Invalid if a guard had it skipped.
    clang::FileID entered;
  };

  void watch(const clang::Token &token);
  Position positionOf(clang::SourceLocation location) const;
  std::string newLineAt(Position position) const;
  Expansion &expansionOf(clang::SourceLocation token);
  Position before(clang::SourceLocation token);
  Position after(clang::SourceLocation token);
  void addEdit(Position begin, Position end, std::string text, int order);
  std::set<const clang::FileEntry *> headersToWriteOut() const;
  void editIncludes(clang::FileID file, llvm::StringRef folder,
                    const std::set<const clang::FileEntry *> &writtenOut);
  std::string lineDirective(Position position) const;
  std::string textOf(clang::FileID file);

  clang::Preprocessor &preprocessor;
  clang::SourceManager &sources;
  std::map<clang::FileID, std::map<unsigned, Expansion>> expansions;
  std::vector<Include> includes;
  std::map<clang::FileID, std::vector<Edit>> edits;
  /// Those that use __LINE__ or __FILE__, and so keep their numbering.
  std::set<clang::FileID> filesThatSeeLines;
  int editCount = 0;
  bool isInDirective = false;
};

} // namespace wafer::frontend

#endif
