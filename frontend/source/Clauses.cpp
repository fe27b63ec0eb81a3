#include "frontend/source/Clauses.h"

#include "lowering/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace wafer::frontend {
namespace {

constexpr StringLiteral clauseNames[] = {"name", "precision", "sizes", "fabric",
                                         "block"};
constexpr StringLiteral flagNames[] = {
    "emit",  "arch",     "sdk",     "precision", "sizes", "fabric",
    "block", "exchange", "disable", "scop",      "report"};
constexpr int64_t largestExtent = 1 << 30;

StringRef closestTo(StringRef word, ArrayRef<StringLiteral> names) {
  for (unsigned distance = 1; distance <= (word.size() + 2) / 3; ++distance)
    for (StringRef name : names)
      if (word.edit_distance_insensitive(name) <= distance)
        return name;
  return {};
}

bool isName(StringRef word) {
  return !word.empty() && !isDigit(word.front()) && all_of(word, [](char c) {
    return isAlnum(c) || c == '_' || c == '$' || !isASCII(c);
  });
}

/// Reads "A<separator>B" and gives it as "AxB".
std::optional<std::string> parseExtent(StringRef text, char separator) {
  auto [first, second] = text.split(separator);
  int64_t x = 0, y = 0;
  if (first.getAsInteger(10, x) || second.getAsInteger(10, y) ||
      std::min(x, y) < 1 || std::max(x, y) > largestExtent)
    return std::nullopt;
  return (Twine(x) + "x" + Twine(y)).str();
}

bool parseSizes(StringRef text, Clauses &clauses) {
  for (StringRef entry : split(text, ',')) {
    auto [name, number] = entry.split('=');
    int64_t value = 0;
    if (name.empty() || number.getAsInteger(0, value))
      return false;
    clauses.sizes[name.str()] = value;
  }
  return true;
}

/// Returns what the clause takes, if `value` is not that.
StringRef applyClause(StringRef name, StringRef value, char separator,
                      Clauses &clauses) {
  if (name == "name") {
    clauses.name = value;
    return isName(value) ? "" : "an identifier";
  }
  if (name == "precision") {
    clauses.singlePrecision = true;
    return value == "f32" ? "" : "f32, the wafer's only precision";
  }
  if (name == "sizes")
    return parseSizes(value, clauses)
               ? ""
               : "variables and whole numbers, as in n=512,m=256";
  std::optional<std::string> extent = parseExtent(value, separator);
  if (!extent)
    return separator == ',' ? "two positive numbers, as in (8, 8)"
                            : "two positive numbers, as in 8x8";
  clauses.options[name.str()] = *extent;
  return "";
}

Error applyChoice(StringRef name, StringRef value,
                  ArrayRef<StringLiteral> choices, Clauses &clauses) {
  SmallVector<StringRef> chosen = {value};
  if (name == "disable")
    value.split(chosen = {}, ',');
  for (StringRef choice : chosen)
    if (!is_contained(choices, choice))
      return createStringError("invalid value '" + choice + "' in --wafer-" +
                               name + "; it takes " + join(choices, ", "));
  std::string &option = clauses.options[name.str()];
  option = name == "disable" && !option.empty() ? option + "," + value.str()
                                                : value.str();
  return Error::success();
}

Error applyFlag(StringRef argument, Flags &flags) {
  auto [name, value] = argument.split('=');
  if (!is_contained(flagNames, name)) {
    StringRef guess = closestTo(name, flagNames);
    return createStringError(
        "unknown flag --wafer-" + name +
        (guess.empty() ? "; after --wafer- comes one of " +
                             join(ArrayRef(flagNames), ", ")
                       : "; did you mean --wafer-" + guess.str() + "?"));
  }
  if (name == "arch")
    return applyChoice(name, value, {"wse2", "wse3"}, flags.defaults);
  if (name == "sdk")
    return applyChoice(name, value, {"2.10", "1.4"}, flags.defaults);
  if (name == "exchange")
    return applyChoice(name, value, exchangeNames, flags.defaults);
  if (name == "disable")
    return applyChoice(name, value, optimisationNames, flags.defaults);

  StringRef wanted;
  if (name == "scop") {
    flags.scop = true;
    wanted = value.empty() ? "" : "no value";
  } else if (name == "emit") {
    flags.emitDirectory = value;
    wanted = value.empty() ? "a directory, as in --wafer-emit=out" : "";
  } else if (name == "report") {
    flags.reportFile = value;
    wanted = value.empty() ? "a file, as in --wafer-report=heat.html" : "";
  } else {
    wanted = applyClause(name, value, 'x', flags.defaults);
  }
  if (wanted.empty())
    return Error::success();
  return createStringError("invalid value '" + value + "' in --wafer-" + name +
                           "; it takes " + wanted);
}

} // namespace

std::optional<ClauseError> parseClauses(ArrayRef<std::string> words,
                                        Clauses &clauses) {
  StringSet<> seen;
  for (size_t at = 0; at < words.size();) {
    const std::string &name = words[at];
    if (name == ",") {
      ++at;
      continue;
    }
    if (!is_contained(clauseNames, name)) {
      std::string guess = closestTo(name, clauseNames).str();
      return ClauseError{
          at,
          "unknown clause '" + name + "'; " +
              (guess.empty()
                   ? "the clauses are " + join(ArrayRef(clauseNames), ", ")
                   : "did you mean '" + guess + "'?"),
          guess};
    }
    if (!seen.insert(name).second)
      return ClauseError{at, "clause '" + name + "' is given twice"};
    if (at + 1 == words.size() || words[at + 1] != "(")
      return ClauseError{at, "expected '(' after '" + name + "'"};

    std::string value;
    size_t end = at + 2;
    for (int depth = 0; end < words.size(); ++end) {
      depth += (words[end] == "(") - (words[end] == ")");
      if (depth < 0)
        break;
      // Keeps `fabric(1 2, 3)` from reading as 12.
      if (isName("_" + words[end]) && isName("_" + words[end - 1]))
        value += ' ';
      value += words[end];
    }
    if (end == words.size())
      return ClauseError{at, "expected ')' to end clause '" + name + "'"};
    if (StringRef wanted = applyClause(name, value, ',', clauses);
        !wanted.empty())
      return ClauseError{at + 2, "clause '" + name + "' takes " + wanted.str()};
    at = end + 1;
  }
  return std::nullopt;
}

Expected<Flags> parseFlags(ArrayRef<std::string> arguments) {
  Flags flags;
  for (StringRef argument : arguments)
    if (Error error = applyFlag(argument, flags))
      return error;
  return flags;
}

} // namespace wafer::frontend
