// The input is words with spaces between. They are read as the tokens of a
// pragma, and again as the plugin's flags.

#include "frontend/source/Clauses.h"
#include "test/libfuzzer/Fuzzer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wafer::frontend;

static void checkAccepted(const Clauses &clauses) {
  // The name becomes a folder's.
  require(!StringRef(clauses.name).contains('/') && clauses.name != "..",
          "a name is no path");
  for (const auto &[name, value] : clauses.options) {
    auto [first, second] = StringRef(value).split('x');
    int x = 0, y = 0;
    if (name == "fabric" || name == "block")
      require(to_integer(first, x, 10) && to_integer(second, y, 10) && x > 0 &&
                  y > 0,
              "an extent is two positive integers");
  }
}

void fuzz(StringRef input) {
  SmallVector<StringRef> parts;
  SplitString(input, parts);
  std::vector<std::string> words(parts.begin(), parts.end());

  Clauses clauses;
  if (std::optional<ClauseError> error = parseClauses(words, clauses))
    require(error->word < words.size() && !error->message.empty(),
            "an error has a message, and points at a word");
  else
    checkAccepted(clauses);
  if (std::optional<Flags> flags = expectedToOptional(parseFlags(words)))
    checkAccepted(flags->defaults);
}
