// Splits CSL text into tokens.

#ifndef WAFER_SIMULATOR_CSL_LEXER_H
#define WAFER_SIMULATOR_CSL_LEXER_H

#include "simulator/Diagnostic.h"
#include "llvm/Support/StringSaver.h"
#include <vector>

namespace wafer::sim {

struct Token {
  /// Keywords and punctuation are both Symbols.
  enum Kind : uint8_t { End, Symbol, Name, Builtin, Integer, Float, String };

  Kind kind = End;
  /// Interned, so equal texts have one address. A builtin's lacks the `@`, and
  /// a string's has its escapes decoded.
  StringRef text;
  /// An integer, or the bits of a double.
  int64_t bits = 0;
  Location location;
};

std::vector<Token> tokenize(const SourceFile &file,
                            llvm::UniqueStringSaver &names);

} // namespace wafer::sim

#endif
