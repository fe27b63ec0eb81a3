#include "simulator/csl/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <bit>

namespace wafer::sim {
namespace {

constexpr StringRef kKeywords[] = {
    "align",    "and",    "asm",      "break",      "comptime", "const",
    "continue", "else",   "enum",     "export",     "extern",   "fn",
    "for",      "if",     "inline",   "layout",     "or",       "param",
    "return",   "struct", "switch",   "task",       "var",      "while",
    "union",    "packed", "linkname", "linksection"};

/// Longest first.
constexpr StringRef kLongSymbols[] = {
    "<<=", ">>=", "==", "!=", "<=", ">=", "<<", ">>", "+=", "-=",
    "*=",  "/=",  "%=", "&=", "|=", "^=", "->", "=>", ".*"};

bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

class Lexer {
public:
  Lexer(const SourceFile &file, llvm::UniqueStringSaver &names)
      : file(file), names(names), rest(file.text), lineStart(rest.data()) {}

  Token next() {
    skipBlanks();
    Token token;
    token.location = here();
    if (rest.empty())
      return token;
    char first = rest.front();
    if (llvm::isDigit(first)) {
      lexNumber(token);
    } else if (first == '"' || first == '\'') {
      lexQuoted(token);
    } else if (rest.consume_front("@")) {
      token.kind = Token::Builtin;
      token.text = take(rest.take_while(isNameCharacter).size());
    } else if (isNameCharacter(first)) {
      token.text = take(rest.take_while(isNameCharacter).size());
      token.kind = llvm::is_contained(kKeywords, token.text) ? Token::Symbol
                                                             : Token::Name;
    } else {
      token.kind = Token::Symbol;
      token.text = take(symbolLength());
    }
    return token;
  }

private:
  Location here() const {
    return {&file, line, unsigned(rest.data() - lineStart) + 1};
  }

  StringRef take(size_t length) {
    StringRef text = names.save(rest.take_front(length));
    rest = rest.drop_front(length);
    return text;
  }

  void skipBlanks() {
    while (!rest.empty()) {
      if (rest.consume_front("\n")) {
        ++line;
        lineStart = rest.data();
      } else if (llvm::isSpace(rest.front())) {
        rest = rest.drop_front();
      } else if (rest.starts_with("//")) {
        rest = rest.drop_until([](char c) { return c == '\n'; });
      } else {
        return;
      }
    }
  }

  size_t symbolLength() const {
    for (StringRef symbol : kLongSymbols)
      if (rest.starts_with(symbol))
        return symbol.size();
    if (rest.starts_with("/*"))
      fail(here(), "CSL has no block comments; use '//'");
    if (!StringRef("+-*/%&|^~!=<>()[]{},.;:").contains(rest.front()))
      fail(here(),
           "unexpected character 0x" + llvm::utohexstr(uint8_t(rest.front())));
    return 1;
  }

  void lexNumber(Token &token) {
    bool isHex = rest.starts_with("0x");
    bool isFloat = false;
    size_t length = 0;
    for (; length < rest.size(); ++length) {
      char c = rest[length];
      if (c == '.' || llvm::toLower(c) == (isHex ? 'p' : 'e')) {
        isFloat = true;
        StringRef after = rest.substr(length + 1, 1);
        length += c != '.' && (after == "+" || after == "-");
      } else if (!isNameCharacter(c)) {
        break;
      }
    }
    token.text = take(length);
    StringRef digits = token.text;
    if (isFloat) {
      double value;
      if (digits.getAsDouble(value))
        fail(token.location, "invalid number '" + token.text + "'");
      token.kind = Token::Float;
      token.bits = std::bit_cast<int64_t>(value);
      return;
    }
    unsigned radix = digits.consume_front("0x")   ? 16
                     : digits.consume_front("0b") ? 2
                     : digits.consume_front("0o") ? 8
                                                  : 10;
    token.kind = Token::Integer;
    if (digits.getAsInteger(radix, token.bits))
      fail(token.location, "invalid number '" + token.text +
                               "'; the simulator's integers are below 2^63");
  }

  char takeCharacter(Location start) {
    if (rest.empty() || rest.front() == '\n')
      fail(start, "missing closing quote");
    char c = rest.front();
    rest = rest.drop_front();
    return c;
  }

  char takeEscape(Location start) {
    Location location = here();
    char c = takeCharacter(start);
    if (size_t i = StringRef("nrt\\\"'").find(c); i != StringRef::npos)
      return "\n\r\t\\\"'"[i];
    uint8_t byte;
    if (c != 'x' || rest.size() < 2 ||
        rest.take_front(2).getAsInteger(16, byte))
      fail(location, "unknown escape sequence");
    rest = rest.drop_front(2);
    return char(byte);
  }

  void lexQuoted(Token &token) {
    char quote = takeCharacter(token.location);
    std::string text;
    for (char c; (c = takeCharacter(token.location)) != quote;)
      text += c == '\\' ? takeEscape(token.location) : c;
    token.text = names.save(text);
    token.kind = quote == '"' ? Token::String : Token::Integer;
    if (quote == '"')
      return;
    if (text.size() != 1)
      fail(token.location, "a character literal holds one byte");
    token.bits = uint8_t(text.front());
  }

  const SourceFile &file;
  llvm::UniqueStringSaver &names;
  StringRef rest;
  const char *lineStart;
  unsigned line = 1;
};

} // namespace

std::vector<Token> tokenize(const SourceFile &file,
                            llvm::UniqueStringSaver &names) {
  Lexer lexer(file, names);
  std::vector<Token> tokens;
  do
    tokens.push_back(lexer.next());
  while (tokens.back().kind != Token::End);
  return tokens;
}

} // namespace wafer::sim
