#include "simulator/LoadOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wafer::sim {
namespace {

template <typename T>
bool readNumber(StringRef text, T &number, uint64_t lowest, uint64_t highest) {
  return to_integer(text, number, 10) && number >= lowest && number <= highest;
}

bool readRectangle(StringRef text, Rectangle &rectangle) {
  SmallVector<StringRef> parts(split(text, ','));
  if (parts.size() == 2)
    parts.append(2, "1");
  return parts.size() == 4 &&
         readNumber(parts[0], rectangle.x, 0, UINT16_MAX) &&
         readNumber(parts[1], rectangle.y, 0, UINT16_MAX) &&
         readNumber(parts[2], rectangle.width, 1, UINT16_MAX) &&
         readNumber(parts[3], rectangle.height, 1, UINT16_MAX);
}

struct Option {
  const char *flag, *variable, *goodValues;
  bool (*read)(StringRef text, LoadOptions &options);
};

constexpr Option kOptions[] = {
    {"--shuffle", "WAFER_SHUFFLE", "an integer from 0 up, as the seed",
     [](StringRef text, LoadOptions &options) {
       return readNumber(text, options.shuffleSeed.emplace(), 0, UINT64_MAX);
     }},
    {"--threads", "WAFER_THREADS", "an integer from 1 to 256",
     [](StringRef text, LoadOptions &options) {
       return readNumber(text, options.threads, 1, 256);
     }},
    {"--max-cycles", "WAFER_MAX_CYCLES", "an integer from 1 to 10^18",
     [](StringRef text, LoadOptions &options) {
       return readNumber(text, options.maxCycles, 1, uint64_t(1e18));
     }},
    {"--trace", "WAFER_TRACE", "the name of a file",
     [](StringRef text, LoadOptions &options) {
       return !(options.traceFile = text).empty() && text != "-";
     }},
    {"--trace-pes", "WAFER_TRACE_PES",
     "X,Y for one PE or X,Y,W,H for a rectangle, such as 8,8,4,4",
     [](StringRef text, LoadOptions &options) {
       return readRectangle(text, options.tracedPes);
     }},
};

const Option *findFlag(StringRef flag) {
  for (const Option &option : kOptions)
    if (option.flag == flag)
      return &option;
  return nullptr;
}

Error apply(const Option &option, StringRef name, StringRef value,
            LoadOptions &options) {
  if (option.read(value, options))
    return Error::success();
  return createStringError(name + "=" + value + " is not valid: use " +
                           option.goodValues);
}

} // namespace

bool LoadOptions::isFlag(StringRef flag) { return findFlag(flag); }

Error LoadOptions::set(StringRef flag, StringRef value) {
  return apply(*findFlag(flag), flag, value, *this);
}

Error LoadOptions::readVariables(
    function_ref<const char *(const char *)> lookup) {
  for (const Option &option : kOptions)
    if (StringRef value = lookup(option.variable); !value.empty())
      if (Error error = apply(option, option.variable, value, *this))
        return error;
  return Error::success();
}

} // namespace wafer::sim
