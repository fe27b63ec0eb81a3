#include "runtime/launch/Launch.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <cstring>

using namespace llvm;

namespace wafer {

class Launch::Evaluator : public HostEvaluator {
public:
  explicit Evaluator(const Launch &launch)
      : HostEvaluator(launch.image.program), launch(launch) {}

  std::vector<Word> results;
  std::vector<Run> reads;

private:
  std::optional<Word> supply(HostId id) override {
    const HostValue &value = program[id];
    if (value.kind == HostValue::Kind::Root)
      return launch.roots[value.word];
    if (value.kind == HostValue::Kind::Result && !results.empty())
      return results[value.word];
    if (value.kind == HostValue::Kind::StepsTaken)
      return launch.window.taken;
    if (value.kind == HostValue::Kind::StepsAllowed)
      return launch.window.allowed;
    // The host repeats only one step, to compare with.
    if (value.kind == HostValue::Kind::RunsAhead)
      return !launch.settings.verify;
    return std::nullopt;
  }

  /// Guards on data are not known here, and null is how a program says that
  /// there is nothing to read.
  Word load(Word address, ScalarType type) override {
    if (isNull(address))
      return 0;
    reads.push_back({.address = address, .bytes = bytesOf(type)});
    return readScalar(reads.back().at(0), type);
  }

  const Launch &launch;
};

std::vector<Word> Launch::shapeArguments() const {
  std::vector<Word> shape(arguments.size(), 0);
  for (unsigned position : image.shape)
    shape[position] = arguments[position];
  for (unsigned position : image.pointers)
    shape[position] = *find_if(image.pointers, [&](unsigned other) {
      return arguments[other] == arguments[position];
    });
  return shape;
}

/// `touched` holds the variables that were read.
std::string Launch::bindMemory(std::vector<Run> touched) {
  const Binding &binding = instance->binding;
  for (const Variable &variable : variables) {
    auto own = find_if(touched, [&](const Run &run) {
      return run.address == variable.address && !run.written;
    });
    if (own != touched.end())
      *own = {.address = own->address,
              .bytes = own->bytes,
              .written = true,
              .name = variable.output.name};
  }
  for (const Binding::Scalar &scalar : binding.scalars) {
    Word value = arguments[scalar.argument];
    if (!scalar.steps.empty()) {
      Word address = locate(scalar, value, {}, touched);
      if (isNull(address))
        return "'" + scalar.name + "' is a null pointer";
      touched.push_back({.address = address,
                         .bytes = bytesOf(scalar.type),
                         .name = scalar.name});
      value = readScalar(touched.back().at(0), scalar.type);
    }
    constexpr Word widest = Word(1) << 30;
    if (scalar.type == ScalarType::I64 && (value < -widest || value > widest))
      return formatv(
          "'{0}' is {1}, which the wafer's 32-bit integers cannot work with",
          scalar.name, value);
    if (is_contained(binding.factors, scalar.argument) && !fitsFloat(value))
      return formatv("a factor computed from '{0}' is {1:e}, which is out of "
                     "the range of the wafer's floats",
                     scalar.name, toDouble(value));
    scalars.push_back(toWafer(scalar.type, value));
  }
  for (const Binding::Field &field : binding.fields) {
    std::vector<Run> runs =
        runsOf(field, arguments[field.view.argument], touched);
    if (any_of(runs, [](const Run &run) { return isNull(run.address); }))
      return "'" + field.view.name + "' is a null pointer";
    append_range(touched, runs);
    fields.push_back({field, std::move(runs)});
  }

  auto overlap = findOverlap(std::move(touched));
  if (!overlap)
    return "";
  auto [written, other] = *overlap;
  return formatv("'{0}', which it writes, overlaps {1} in memory", written.name,
                 other.name.empty()           ? "a variable that it reads"
                 : other.name == written.name ? "itself"
                                              : "'" + other.name.str() + "'");
}

Expected<std::string> Launch::prepare() {
  Evaluator host(*this);
  for (HostId id : image.arguments)
    arguments.push_back(host.evaluate(id));
  for (const KernelImage::Assumption &assumption : image.assumptions)
    if (!host.evaluate(assumption.holds))
      return assumption.otherwise;
  for (const KernelImage::Output &output : image.outputs) {
    const HostValue &load = image.program[output.before];
    variables.push_back({output, host.evaluate(load.operands[0]),
                         host.evaluate(output.before), 0, load.type});
    // Whatever its new value reads must not overlap a field either.
    host.evaluate(output.after);
  }

  remains = image.stepsRemain >= 0 && host.evaluate(image.stepsRemain);

  std::vector<Word> shape = shapeArguments();
  if (Error error = kernel.instanceFor(shape, settings).moveInto(instance))
    return error;
  std::string refusal = instance->refusal;
  if (refusal.empty())
    return instance->binding.fields.empty() ? ""
                                            : bindMemory(std::move(host.reads));
  if (any_of(image.pointers,
             [&](unsigned position) { return shape[position] != position; }))
    refusal += "\n  two of its pointers are equal, so their arrays overlap";
  return refusal;
}

Expected<std::vector<uint32_t>> Launch::runOnWafer(Connection &connection) {
  auto boxOf = [](const Field &field) {
    return map_to_vector<3>(field.binding.bounds, [](Span span) {
      return CellRange{span.begin, span.end};
    });
  };
  std::vector<std::vector<uint32_t>> resident =
      std::move(instance->loaded->resident);
  resident.resize(fields.size());
  for (auto [index, field] : enumerate(fields))
    if (field.before != resident[index])
      if (Error error = connection.put(index, boxOf(field), field.before))
        return error;
  Expected<std::vector<uint32_t>> results = connection.run(scalars);
  if (!results)
    return results.takeError();
  for (auto [index, field] : enumerate(fields)) {
    if (!field.binding.written)
      continue;
    field.after.resize(field.before.size());
    if (Error error = connection.get(index, boxOf(field), field.after))
      return error;
  }
  if (Error error = connection.finishLaunch())
    return error;
  for (auto [field, cells] : zip(fields, resident))
    cells = field.binding.written ? field.after : std::move(field.before);
  instance->loaded->resident = std::move(resident);
  return results;
}

std::vector<uint32_t> Launch::gather(const Field &field) {
  int64_t count = 1;
  for (Span span : field.binding.bounds)
    count *= span.size();
  std::vector<uint32_t> cells(count);
  ScalarType type = field.binding.view.type;
  for (const Run &run : field.runs)
    for (int64_t i = 0; i < run.count; ++i) {
      if (run.bytes == sizeof(uint32_t))
        std::memcpy(&cells[run.cell + i], run.at(i), sizeof(uint32_t));
      else
        cells[run.cell + i] = toWafer(type, readScalar(run.at(i), type));
    }
  return cells;
}

Error Launch::run() {
  for (Field &field : fields) {
    field.before = gather(field);
    if (settings.verify && field.binding.written)
      for (const Run &run : field.runs)
        for (int64_t i = 0; i < run.count; ++i)
          std::memcpy(&field.original.emplace_back(), run.at(i), run.bytes);
  }

  std::vector<uint32_t> words;
  {
    std::scoped_lock lock(instance->loaded->mutex);
    if (!instance->loaded->connection)
      if (Error error = Connection::open(instance->loaded->folder, settings)
                            .moveInto(instance->loaded->connection))
        return error;
    if (Error error =
            runOnWafer(*instance->loaded->connection).moveInto(words)) {
      instance->loaded->connection.reset();
      return error;
    }
  }

  Evaluator host(*this);
  host.results.resize(instance->binding.results.size());
  for (const HostValue &value : image.program) {
    if (value.kind != HostValue::Kind::Result)
      continue;
    using Kind = Binding::Result::Kind;
    auto [kind, word] = instance->binding.results[value.word];
    if (kind == Kind::WaferChoice && words[word] >= arguments.size())
      return createStringError(
          "the kernel returned a pointer that it was not given");
    host.results[value.word] = kind == Kind::Constant   ? word
                               : kind == Kind::Argument ? arguments[word]
                               : kind == Kind::Wafer
                                   ? fromWafer(value.type, words[word])
                                   : arguments[words[word]];
  }
  for (Variable &variable : variables) {
    variable.after = host.evaluate(variable.output.after);
    // A double that only went to the wafer and back keeps its low digits.
    if (variable.type == ScalarType::F64 &&
        image.program[variable.output.after].kind == HostValue::Kind::Result &&
        variable.after == floatWord(ScalarType::F32, toDouble(variable.before)))
      variable.after = variable.before;
  }
  return Error::success();
}

void Launch::commit() const {
  for (const Field &field : fields) {
    if (!field.binding.written)
      continue;
    ScalarType type = field.binding.view.type;
    for (const Run &run : field.runs)
      for (int64_t i = 0; i < run.count; ++i) {
        const uint32_t &bits = field.after[run.cell + i];
        if (bits == field.before[run.cell + i])
          continue;
        if (run.bytes == sizeof(uint32_t))
          std::memcpy(run.at(i), &bits, sizeof(uint32_t));
        else
          writeScalar(run.at(i), type, fromWafer(type, bits));
      }
  }
  for (const Variable &variable : variables)
    if (variable.after != variable.before)
      writeScalar(reinterpret_cast<void *>(variable.address), variable.type,
                  variable.after);
}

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
