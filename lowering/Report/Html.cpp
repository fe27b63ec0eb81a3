#include "lowering/Report/Html.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace wafer;
using report::Html;

Html::Html(StringRef text) {
  raw_string_ostream out(markup);
  while (!text.empty()) {
    unsigned char first = text.front();
    size_t length = getUTF8SequenceSize(text.bytes_begin(), text.bytes_end());
    if (first < ' ' && first != '\n' && first != '\t')
      out << "&#xFFFD;";
    else if (length == 0)
      out << "&#" << unsigned(first) << ';';
    else
      printHTMLEscaped(text.take_front(length), out);
    text = text.drop_front(std::max<size_t>(length, 1));
  }
}

Html::Html(double number) : markup(formatv("{0:f1}", number)) {}

Html report::formatParts(StringRef pattern, ArrayRef<Html> parts) {
  assert(pattern.count("{}") == parts.size());
  Html result;
  for (const Html &part : parts) {
    auto [before, after] = pattern.split("{}");
    result += Html::trusted(before);
    result += part;
    pattern = after;
  }
  return result += Html::trusted(pattern);
}

Html report::fill(StringRef skeleton,
                  ArrayRef<std::pair<StringRef, Html>> slots) {
  Html result;
  while (!skeleton.empty()) {
    auto [before, rest] = skeleton.split("{{");
    auto [name, after] = rest.split("}}");
    result += Html::trusted(before);
    for (const auto &[slot, markup] : slots)
      if (slot == name)
        result += markup;
    skeleton = after;
  }
  return result;
}

std::string report::grouped(double number) {
  return formatv("{0:N}", int64_t(std::llround(number)));
}

std::string report::counted(double number, StringRef noun) {
  return grouped(number) + " " + noun.str() +
         (std::llround(number) == 1 ? "" : "s");
}

static constexpr StringLiteral keywords[] = {
    "auto", "bool",     "break", "comptime", "const",  "constexpr", "continue",
    "do",   "double",   "else",  "float",    "fn",     "for",       "if",
    "int",  "layout",   "long",  "param",    "return", "static",    "switch",
    "task", "unsigned", "var",   "void",     "while"};

static constexpr StringLiteral dialects[] = {
    "affine", "arith", "bufferization", "cf",  "csl",     "csl_stencil",
    "func",   "math",  "memref",        "scf", "stencil", "tensor"};

/// The token that starts `text`, and its class in style.css if it has one.
static std::pair<StringRef, StringRef> firstToken(StringRef text) {
  auto isWordPart = [](char next) { return isAlnum(next) || next == '_'; };
  auto isDottedPart = [&](char next) {
    return isWordPart(next) || next == '.';
  };
  if (text.starts_with("//"))
    return {text, "c"};
  if (text.starts_with("#pragma"))
    return {text, "p"};
  if (text.front() == '"')
    return {text.take_front(std::min(text.find('"', 1), text.size()) + 1), "s"};
  if (isDigit(text.front()))
    return {text.take_while(isDottedPart), "n"};
  if (StringRef("@%#!^").contains(text.front()))
    return {
        text.take_front(1 + text.drop_front().take_while(isWordPart).size()),
        text.front() == '@' ? "o" : ""};
  StringRef word = text.take_while(isWordPart);
  if (is_contained(dialects, word) && text.substr(word.size()).starts_with("."))
    return {text.take_while(isDottedPart), "o"};
  if (!word.empty())
    return {word, is_contained(keywords, word) ? "k" : ""};
  // The bytes of one character stay together.
  return {isASCII(text.front())
              ? text.take_front()
              : text.take_until([](char next) { return isASCII(next); }),
          ""};
}

Html report::highlight(StringRef line) {
  Html result;
  while (!line.empty()) {
    auto [token, style] = firstToken(line);
    result += style.empty() ? token : html("<i class={}>{}</i>", style, token);
    line = line.drop_front(token.size());
  }
  return result;
}
