// Markup, into which text can get only by being escaped.

#ifndef WAFER_LOWERING_REPORT_HTML_H
#define WAFER_LOWERING_REPORT_HTML_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <concepts>
#include <string>

namespace wafer::report {

class Html {
public:
  Html() = default;
  /// Bytes that are not UTF-8 are taken as Latin-1.
  Html(llvm::StringRef text);
  Html(const std::string &text) : Html(llvm::StringRef(text)) {}
  Html(const char *text) : Html(llvm::StringRef(text)) {}
  Html(std::integral auto number) : markup(std::to_string(number)) {}
  /// To one decimal.
  Html(double number);

  /// For markup that we wrote.
  static Html trusted(llvm::StringRef markup) {
    Html result;
    result.markup = markup;
    return result;
  }

  Html &operator+=(const Html &more) {
    markup += more.markup;
    return *this;
  }
  bool empty() const { return markup.empty(); }
  const std::string &str() const { return markup; }

private:
  std::string markup;
};

Html formatParts(llvm::StringRef pattern, llvm::ArrayRef<Html> parts);

/// `pattern`, with the next of `parts` in place of each `{}`.
template <typename... Parts>
Html html(const char *pattern, const Parts &...parts) {
  return formatParts(pattern, {Html(parts)...});
}

/// `skeleton`, with a slot's markup in place of each `{{name}}`.
Html fill(llvm::StringRef skeleton,
          llvm::ArrayRef<std::pair<llvm::StringRef, Html>> slots);

/// "12,345"
std::string grouped(double number);
/// "1 cell", "1,200 cells"
std::string counted(double number, llvm::StringRef noun);

/// One line of C, C++, CSL or MLIR, in colours.
Html highlight(llvm::StringRef line);

} // namespace wafer::report

#endif
