#include "frontend/scan/Fix.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wafer::scan {

static size_t startOfLine(StringRef text, size_t offset) {
  return text.take_front(offset).find_last_of("\r\n") + 1;
}

/// The line that ends before `start`, with those that a backslash joins to it.
static StringRef lineBefore(StringRef text, size_t start) {
  auto withoutEnding = [&](size_t end) {
    StringRef lines = text.take_front(end);
    lines.consume_back("\n");
    lines.consume_back("\r");
    return lines;
  };
  size_t end = withoutEnding(start).size(), begin = startOfLine(text, end);
  while (withoutEnding(begin).ends_with("\\"))
    begin = startOfLine(text, withoutEnding(begin).size());
  return text.slice(begin, end);
}

/// Pragmas such as OpenMP's must stay next to their loop, whether or not this
/// build heeds them.
static size_t aboveLoopPragmas(StringRef text, size_t start, size_t lastCode) {
  static const Regex loopPragma(
      "^[ \t]*(#[ \t]*pragma[ \t]+|_Pragma[ \t]*\\(\")"
      "(omp|acc|clang loop|GCC (ivdep|unroll|novector)|(no)?unroll|ivdep|simd|"
      "(no)?vector)");
  static const Regex standalone("omp +(barrier|flush|taskwait|target +(update|"
                                "enter|exit))|acc +(update|wait|enter|exit)");
  static const Regex opening("^[ \t]*#[ \t]*if"),
      closing("^[ \t]*#[ \t]*endif"),
      neutral("^[ \t]*(#[ \t]*el.*|//.*|/\\*.*\\*/[ \t]*)?$");
  // A macro that gives no statement gives a pragma, in this build or another.
  static const Regex macro(
      "^[ \t]*[[:alpha:]_][[:alnum:]_]*(\\([^;]*\\))?[ \t]*$");
  int depth = 0;
  bool sawPragma = false;
  for (size_t at = start; at > 0;) {
    StringRef line = lineBefore(text, at);
    at = line.data() - text.data();
    if (size_t comment = text.take_front(at).rfind("/*");
        line.rtrim().ends_with("*/") && !line.contains("/*") &&
        comment != StringRef::npos) {
      at = startOfLine(text, comment);
      line = text.slice(at, comment);
    }
    if ((loopPragma.match(line) && !standalone.match(line)) ||
        (at > lastCode && macro.match(line) &&
         !is_contained({"else", "do"}, line.trim())))
      sawPragma = true;
    else if (closing.match(line))
      ++depth;
    else if (depth > 0 && opening.match(line))
      --depth;
    else if (!neutral.match(line) ||
             (depth == 0 && line.ltrim().starts_with("#")))
      break;
    if (depth == 0 && std::exchange(sawPragma, false))
      start = at;
  }
  return start;
}

/// What to insert, and where.
static std::pair<size_t, std::string> insertionFor(StringRef text,
                                                   const Finding &loop) {
  size_t start = startOfLine(text, *loop.offset);
  StringRef indentation = text.slice(start, *loop.offset);
  if (!indentation.ltrim(" \t").empty() || start == 0 ||
      lineBefore(text, start).ends_with("\\"))
    return {*loop.offset, "_Pragma(\"" + loop.pragma() + "\") "};
  StringRef above = text.take_front(start);
  StringRef ending = above.take_back(above.ends_with("\r\n") ? 2 : 1);
  return {aboveLoopPragmas(text, start, loop.lastCodeBefore),
          (indentation + "#pragma " + loop.pragma() + ending).str()};
}

static Error replaceFile(const std::string &path, StringRef text) {
  sys::fs::file_status status;
  if (std::error_code error = sys::fs::status(path, status))
    return errorCodeToError(error);
  if (!(status.permissions() & sys::fs::all_write) || !sys::fs::can_write(path))
    return createStringError("it is read-only");
  // Not TempFile, which would take each % of the path for a wildcard.
  std::string copy = path + ".wafer-scan";
  int file = -1;
  if (std::error_code error =
          sys::fs::openFileForWrite(copy, file, sys::fs::CD_CreateNew,
                                    sys::fs::OF_None, sys::fs::owner_all))
    return createFileError(displayPath(copy), error);
  // Only root may give a file away, and for others it is theirs already.
  (void)sys::fs::changeFileOwnership(file, status.getUser(), status.getGroup());
  std::error_code error = sys::fs::setPermissions(file, status.permissions());
  raw_fd_ostream out(file, /*shouldClose=*/true);
  out << text;
  out.close();
  if (out.has_error())
    error = out.error();
  out.clear_error();
  if (!error)
    error = sys::fs::rename(copy, path);
  if (error)
    (void)sys::fs::remove(copy);
  return errorCodeToError(error);
}

/// The loops are in the file's order.
static Error fixFile(const std::string &path, ArrayRef<const Finding *> loops) {
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return errorCodeToError(buffer.getError());
  StringRef original = (*buffer)->getBuffer();
  std::string text = original.str();
  for (const Finding *loop : reverse(loops)) {
    if (loop->fileDigest != xxh3_64bits(original))
      return createStringError("it changed during the scan");
    auto [offset, pragma] = insertionFor(original, *loop);
    text.insert(offset, pragma);
  }
  return replaceFile(path, text);
}

Error insertPragmas(const Findings &findings, FixOptions options,
                    raw_ostream &log) {
  std::map<std::string, std::vector<const Finding *>> byFile;
  for (const auto &[place, loop] : findings.loops) {
    if (!loop.isCandidate(options.all))
      continue;
    if (loop.needsPrecision && !options.allowsFloat)
      log << place
          << ": left alone, since its doubles would be computed in float; "
             "--precision=f32 allows that\n";
    else if (loop.needsSmallSizes && !options.all)
      log << place
          << ": left alone, since it needs small sizes; --all takes it too\n";
    else if (loop.offset)
      byFile[place.file].push_back(&loop);
    else
      log << place << ": left alone, inside a macro; write _Pragma(\""
          << loop.pragma() << "\") there\n";
  }
  Error errors = Error::success();
  for (const auto &[path, loops] : byFile) {
    if (Error error = fixFile(path, loops))
      errors = joinErrors(std::move(errors),
                          createStringError(displayPath(path) +
                                            " is left as it was: " +
                                            toString(std::move(error))));
    else
      log << displayPath(path) << ": inserted " << loops.size()
          << (loops.size() == 1 ? " pragma\n" : " pragmas\n");
  }
  return errors;
}

} // namespace wafer::scan
