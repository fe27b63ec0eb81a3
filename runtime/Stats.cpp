#include "runtime/Stats.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include <unistd.h>

using namespace llvm;

namespace wafer {

static std::string lineOf(const LaunchStats &stats) {
  std::string line;
  raw_string_ostream stream(line);
  json::OStream out(stream);
  out.object([&] {
    out.attribute("version", LaunchStats::version);
    out.attribute("kernel", stats.kernel);
    out.attribute("backend", stats.backend);
    out.attribute("arch", stats.arch);
    out.attribute("pes", stats.width * stats.height);
    out.attribute("width", stats.width);
    out.attribute("height", stats.height);
    out.attribute("bytes_per_pe", stats.bytesPerPe);
    out.attribute("bytes_in", stats.bytesIn);
    out.attribute("bytes_out", stats.bytesOut);
    out.attribute("cycles", stats.cost.cycles);
    if (stats.cost.elementOps)
      out.attribute("element_ops", *stats.cost.elementOps);
    if (stats.cost.wavelets)
      out.attribute("wavelets", *stats.cost.wavelets);
  });
  stream << '\n';
  return line;
}

static std::error_code appendWhole(int descriptor, StringRef line) {
  ssize_t written =
      sys::RetryAfterSignal(-1, ::write, descriptor, line.data(), line.size());
  if (written < 0)
    return errnoAsErrorCode();
  if (size_t(written) == line.size())
    return {};
  // Half a line would spoil the next one too.
  (void)sys::fs::resize_file(descriptor,
                             ::lseek(descriptor, -written, SEEK_CUR));
  return std::make_error_code(std::errc::no_space_on_device);
}

Error LaunchStats::appendTo(StringRef path) const {
  int descriptor = -1;
  std::error_code failure = sys::fs::openFileForWrite(
      path, descriptor, sys::fs::CD_OpenAlways, sys::fs::OF_Append);
  if (!failure) {
    failure = appendWhole(descriptor, lineOf(*this));
    if (::close(descriptor) && !failure)
      failure = errnoAsErrorCode();
  }
  if (failure)
    return createStringError("WAFER_STATS: cannot write '" + path +
                             "': " + failure.message());
  return Error::success();
}

} // namespace wafer
