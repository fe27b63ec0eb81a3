#include "runtime/Stats.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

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

Error LaunchStats::appendTo(StringRef path) const {
  int descriptor = -1;
  std::error_code failure = sys::fs::openFileForWrite(
      path, descriptor, sys::fs::CD_OpenAlways, sys::fs::OF_Append);
  if (!failure) {
    raw_fd_ostream out(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
    out << lineOf(*this);
    out.close();
    failure = out.error();
    out.clear_error();
  }
  if (failure)
    return createStringError("WAFER_STATS: cannot write '" + path +
                             "': " + failure.message());
  return Error::success();
}

} // namespace wafer
