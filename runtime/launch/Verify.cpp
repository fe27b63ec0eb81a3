// WAFER_VERIFY: undoes a launch, and compares its results with the host's.

#include "runtime/launch/Launch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <cstring>

using namespace llvm;

namespace wafer {

void Launch::adoptMemory() {
  for (Field &field : fields)
    if (field.binding.written)
      field.after = gather(field);
  for (Variable &variable : variables)
    if (!isNull(variable.address))
      variable.after =
          readScalar(reinterpret_cast<void *>(variable.address), variable.type);
}

void Launch::rollBack() const {
  for (const Field &field : fields) {
    auto original = field.original.begin();
    for (const Run &run : field.runs)
      for (int64_t i = 0; run.written && i < run.count; ++i, ++original)
        if (std::memcmp(run.at(i), &*original, run.bytes) != 0)
          std::memcpy(run.at(i), &*original, run.bytes);
  }
  for (const Variable &variable : variables)
    if (!isNull(variable.address))
      writeScalar(reinterpret_cast<void *>(variable.address), variable.type,
                  variable.before);
}

/// Rounding errors grow with the largest values about, not with each one.
static Error compare(const Twine &what, ScalarType type, Word wafer, Word host,
                     double scale) {
  constexpr double tolerance = 1e-4;
  double a = toDouble(wafer), b = toDouble(host);
  if (wafer == host ||
      (isFloat(type) && ((std::isnan(a) && std::isnan(b)) ||
                         std::fabs(a - b) <= tolerance * scale)))
    return Error::success();
  auto show = [&](Word word) {
    return isFloat(type) ? formatv("{0:e8}", toDouble(word)).str()
                         : itostr(word);
  };
  return createStringError("WAFER_VERIFY: " + what + " is " + show(wafer) +
                           " on the wafer, but " + show(host) + " on the host");
}

static double magnitudeOf(ScalarType type, Word word) {
  return isFloat(type) && std::isfinite(toDouble(word))
             ? std::fabs(toDouble(word))
             : 0;
}

/// The subscripts of a cell in the user's array, as far as strides tell them.
static std::string subscriptsOf(const Binding::Field &field, int64_t cell) {
  std::vector<int64_t> index(field.bounds.size());
  for (size_t axis = index.size(); axis-- > 0;
       cell /= field.bounds[axis].size())
    index[axis] = field.bounds[axis].begin + cell % field.bounds[axis].size();
  std::string text;
  for (HostView::Step step : field.view.steps) {
    for (auto [stride, position] : zip(step.strides, index))
      step.offset += stride * position;
    sort(step.strides, std::greater());
    for (int64_t stride : step.strides)
      if (stride != 0)
        text +=
            "[" +
            itostr(std::exchange(step.offset, step.offset % stride) / stride) +
            "]";
  }
  return text;
}

Error Launch::compareWithHost() const {
  double largest = 0;
  for (const Field &field : fields) {
    ScalarType type = field.binding.view.type;
    double scale = 0;
    for (const Run &run : field.runs)
      for (int64_t i = 0; i < run.count; ++i)
        scale = std::max(scale, magnitudeOf(type, readScalar(run.at(i), type)));
    // A field that has shrunk keeps the rounding of its larger values. The cap
    // keeps a huge filler, since overwritten, from blinding the check.
    double cap = 100 * scale;
    for (Word cell : field.original)
      scale = std::max(
          scale, std::min(cap, magnitudeOf(type, readScalar(&cell, type))));
    largest = std::max(largest, scale);
    if (!field.binding.written)
      continue;
    for (const Run &run : field.runs)
      for (int64_t i = 0; i < run.count; ++i) {
        Word wafer = fromWafer(type, field.after[run.cell + i]),
             host = readScalar(run.at(i), type);
        if (errorToBool(compare("", type, wafer, host, scale)))
          return compare(run.name + subscriptsOf(field.binding, run.cell + i),
                         type, wafer, host, scale);
      }
  }
  for (const Variable &variable : variables) {
    if (isNull(variable.address))
      continue;
    // A long sum in another order differs by more than one cell does.
    constexpr double slack = 10;
    Word host =
        readScalar(reinterpret_cast<void *>(variable.address), variable.type);
    if (Error error = compare(
            "'" + variable.output.name + "'", variable.type, variable.after,
            host, largest + slack * magnitudeOf(variable.type, host)))
      return error;
  }
  return Error::success();
}

} // namespace wafer
