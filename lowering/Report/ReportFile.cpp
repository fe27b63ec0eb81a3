// The page as a file. Its first line has a digest of the rest, which shows that
// we wrote it, and comments mark the part of each source file.

#include "lowering/Report/Parts.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;
using namespace wafer;
using namespace wafer::report;

static constexpr const char *pageSkeleton =
#include "lowering/Report/page.html.inc"
    ;
static constexpr const char *styleSheet =
#include "lowering/Report/style.css.inc"
    ;

static constexpr StringLiteral stamp = "<!DOCTYPE html><!-- wafer-report ",
                               formatVersion = "1", partStart = "<!-- source ",
                               partEnd = "<!-- end -->\n";

static std::string firstLineFor(StringRef rest) {
  return (stamp + formatVersion + " " + digestOf(rest) + " -->").str();
}

/// Empty if there is no file.
static Expected<std::string> readOwnPage(StringRef path) {
  sys::fs::file_status status;
  if (sys::fs::status(path, status, /*follow=*/false))
    return "";
  std::string cause = "wafercc did not write it";
  if (sys::fs::is_regular_file(status)) {
    auto file = MemoryBuffer::getFile(path);
    if (!file)
      return createFileError(path, file.getError());
    auto [first, rest] = (*file)->getBuffer().split('\n');
    if (status.getSize() == 0 || first == firstLineFor(rest))
      return rest.str();
    if (first.consume_front(stamp)) {
      StringRef version = first.split(' ').first;
      cause = version == formatVersion
                  ? "it was edited after wafercc wrote it"
                  : ("it has format version " + version +
                     ", and this wafercc writes version " + formatVersion)
                        .str();
    }
  }
  return createStringError("will not overwrite '" + path + "': " + cause +
                           "; move it away, or choose another name");
}

static std::string describeSource(StringRef source, StringRef key,
                                  ArrayRef<ReportedKernel> kernels) {
  if (kernels.empty())
    return "";
  Html links, articles;
  for (auto [number, kernel] : enumerate(kernels)) {
    std::string id = ("k" + key.take_front(8) + "-" + Twine(number)).str();
    links += html(R"(<a href="#{}">{}</a>)", id, kernel.name);
    articles += report::describeKernel(kernel, id);
  }
  Html part = kernels.size() == 1
                  ? articles
                  : html("<nav><span>{}</span>{}</nav>{}",
                         sys::path::filename(source), links, articles);
  return (partStart + key + " -->\n" + part.str() + partEnd).str();
}

Error wafer::updateReport(StringRef path, StringRef source,
                          ArrayRef<ReportedKernel> kernels) {
  SmallString<128> absolute = source, directory = sys::path::parent_path(path);
  if (sys::fs::real_path(source, absolute))
    absolute = source;
  std::string key = digestOf(absolute);
  std::string parts = describeSource(source, key, kernels);

  if (directory.empty())
    directory = ".";
  if (std::error_code failure = sys::fs::create_directories(directory))
    return createFileError(directory, failure);
  int lock = ::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0)
    return createFileError(directory, errnoAsErrorCode());
  scope_exit unlock([&] { ::close(lock); });
  // A parallel build shares the page. Some file systems have no locks.
  ::flock(lock, LOCK_EX);

  Expected<std::string> old = readOwnPage(path);
  if (!old)
    return old.takeError();
  for (StringRef part : drop_begin(split(*old, partStart)))
    if (!part.starts_with(key))
      parts += (partStart + part.split(partEnd).first + partEnd).str();
  Html page =
      fill(pageSkeleton,
           {{"style", Html::trusted(styleSheet)},
            {"kernels", parts.empty()
                            ? html("<p class=missing>{} has no statement under "
                                   "<code>#pragma wafer stencil</code>.</p>",
                                   source)
                            : Html::trusted(parts)}});
  return writeToOutput(path, [&](raw_ostream &out) {
    out << firstLineFor(page.str()) << '\n' << page.str();
    return Error::success();
  });
}
