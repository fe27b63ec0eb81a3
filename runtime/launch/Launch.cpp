#include "runtime/launch/Launch.h"

#include "llvm/Support/FormatVariadic.h"
#include <cstring>

using namespace llvm;

namespace wafer {

class Launch::Evaluator : public HostEvaluator {
public:
  explicit Evaluator(const Launch &launch)
      : HostEvaluator(launch.image.program), launch(launch) {}

  std::vector<Word> results;
  std::vector<Run> reads;
  Error failure = Error::success();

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
    failure =
        joinErrors(std::move(failure), KeptFields::fetchCells(reads.back()));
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

/// The reason, if an array is null or too short, or overlaps something that it
/// must not.
std::string Launch::checkMemory() const {
  std::vector<Run> all = touched;
  for (const Field &field : fields) {
    if (any_of(field.runs, [](const Run &run) { return isNull(run.address); }))
      return "'" + field.binding.view.name + "' is a null pointer";
    if (!isReadable(field.runs))
      return "'" + field.binding.view.name +
             "' lacks cells that the statement might reach";
    append_range(all, field.runs);
  }
  auto overlap = findOverlap(std::move(all));
  if (!overlap)
    return "";
  auto [written, other] = *overlap;
  return formatv("'{0}', which it writes, overlaps {1} in memory", written.name,
                 other.name.empty()           ? "a variable that it reads"
                 : other.name == written.name ? "itself"
                                              : "'" + other.name.str() + "'");
}

Expected<std::string> Launch::bindMemory() {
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
      if (Error error = KeptFields::fetchCells(touched.back()))
        return error;
      value = readScalar(touched.back().at(0), scalar.type);
    }
    constexpr Word widest = Word(1) << 30;
    if (scalar.type == ScalarType::I64 && (value < -widest || value > widest))
      return formatv("'{0}' is {1}, which the wafer's 32-bit integers cannot "
                     "work with",
                     scalar.name, value)
          .str();
    if (is_contained(binding.factors, scalar.argument) && !fitsFloat(value))
      return formatv("a factor computed from '{0}' is {1:e}, which is out of "
                     "the range of the wafer's floats",
                     scalar.name, toDouble(value))
          .str();
    scalars.push_back(toWafer(
        scalar.type, isFloat(scalar.type) ? narrowScalar(value) : value));
  }
  for (const Binding::Field &field : binding.fields) {
    std::vector<Run> runs =
        runsOf(field, arguments[field.view.argument], touched);
    // One cell may be a plain variable, which host code reads unannounced.
    bool isKept = image.keepsFields && !settings.verify && field.written &&
                  !field.flagsStores && !runs.empty() &&
                  (runs.size() > 1 || runs.front().count > 1) &&
                  cellCount(field.bounds) <= KeptFields::mostCells;
    fields.push_back({field, std::move(runs), isKept});
  }
  return checkMemory();
}

/// Gives the assumption that does not hold, if any.
std::string Launch::evaluateInvariants(Evaluator &host) {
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
  return "";
}

Expected<std::string> Launch::prepare() {
  Evaluator host(*this);
  std::string refusal = evaluateInvariants(host);
  if (host.failure)
    return std::move(host.failure);
  if (!refusal.empty())
    return refusal;
  touched = std::move(host.reads);

  std::vector<Word> shape = shapeArguments();
  if (Error error = kernel.instanceFor(shape, settings).moveInto(instance))
    return error;
  refusal = instance->refusal;
  if (refusal.empty() && !instance->binding.fields.empty())
    return bindMemory();
  if (!refusal.empty() && any_of(image.pointers, [&](unsigned position) {
        return shape[position] != position;
      }))
    refusal += "\n  two of its pointers are equal, so their arrays overlap";
  return refusal;
}

/// Sends the cells that the wafer does not already have. `earlier` is what the
/// last launch kept.
Error Launch::send(unsigned index, KeptFields *earlier) {
  Field &field = fields[index];
  ArrayRef<Span> bounds = field.binding.bounds;
  Connection &connection = *instance->loaded->connection;
  std::vector<uint32_t> &resident = instance->loaded->resident[index];
  if (resident.size() != field.before.size()) {
    resident = field.before;
    return connection.put(index, bounds, resident);
  }

  CellSpans changed;
  for (int64_t cell = 0; cell < int64_t(resident.size()); ++cell) {
    if (field.before[cell] == resident[cell])
      continue;
    if (changed.empty() || changed.back().end != cell)
      changed.push_back({cell, cell});
    ++changed.back().end;
  }
  std::vector<CellBox> boxes =
      coverWithBoxes(changed, bounds, connection, index);
  // A box also holds cells that the host has not looked at.
  for (const CellBox &box : boxes)
    if (Error error = earlier ? earlier->fetch(index, box) : Error::success())
      return error;
  for (Span span : changed)
    std::copy_n(&field.before[span.begin], span.size(), &resident[span.begin]);
  for (const CellBox &box : boxes) {
    std::vector<uint32_t> cells;
    for (Span span : spansOf(box, bounds))
      append_range(cells, ArrayRef(resident).slice(span.begin, span.size()));
    if (Error error = connection.put(index, box, cells))
      return error;
  }
  return Error::success();
}

Expected<std::vector<uint32_t>> Launch::runOnWafer(KeptFields *earlier) {
  LoadedKernel &loaded = *instance->loaded;
  auto kept =
      std::make_shared<KeptFields>(instance, KeptFields::requestsOfThread());
  if (earlier) {
    for (auto [index, field] : enumerate(fields))
      if (!field.isKept ||
          !earlier->continues(index, field.binding, field.runs))
        if (Error error = earlier->fetch(index))
          return error;
    if (Error error = earlier->finish())
      return error;
  }
  loaded.resident.resize(fields.size());
  for (auto [index, field] : enumerate(fields)) {
    field.before = gather(field);
    keepOriginal(field);
    if (Error error = send(index, earlier))
      return error;
  }
  Expected<std::vector<uint32_t>> results = loaded.connection->run(scalars);
  if (!results)
    return results.takeError();

  for (auto [index, field] : enumerate(fields)) {
    if (field.isKept) {
      kept->add(index, field.runs);
    } else if (field.binding.written) {
      if (Error error = loaded.connection->get(index, field.binding.bounds,
                                               loaded.resident[index]))
        return error;
      field.after = loaded.resident[index];
    }
  }
  if (keepsFields())
    KeptFields::keep(std::move(kept));
  else if (Error error = loaded.connection->finishLaunch())
    return error;
  return results;
}

std::vector<uint32_t> Launch::gather(const Field &field) {
  std::vector<uint32_t> cells(cellCount(field.binding.bounds));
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

void Launch::keepOriginal(Field &field) const {
  field.original.clear();
  if (settings.verify && field.binding.written)
    for (const Run &run : field.runs)
      for (int64_t i = 0; i < run.count; ++i)
        std::memcpy(&field.original.emplace_back(), run.at(i), run.bytes);
}

bool Launch::keepsFields() const {
  return any_of(fields, std::mem_fn(&Field::isKept));
}

/// Widens the tables whose stores only the run could tell.
Expected<std::string> Launch::bindFlaggedStores() {
  for (Field &field : fields) {
    if (!field.binding.flagsStores)
      continue;
    Binding::Field stored = field.binding;
    int64_t half = stored.bounds[0].size() / 2;
    for (int64_t cell = 0; cell < half; ++cell)
      if (field.after[half + cell])
        stored.footprint.push_back({{cell, cell + 1}});
    std::vector<Run> rowTables;
    field.runs = runsOf(stored, arguments[stored.view.argument], rowTables);
    for (Run &run : field.runs)
      run.name = field.binding.view.name;
    if (std::string refusal = checkMemory(); !refusal.empty())
      return keepsFields() ? Expected<std::string>(createStringError(refusal))
                           : refusal;
    if (Error error = KeptFields::fetchCells(field.runs))
      return error;
    field.before = gather(field);
    keepOriginal(field);
  }
  return "";
}

Expected<std::string> Launch::run() {
  LoadedKernel &loaded = *instance->loaded;
  for (const Field &field : fields)
    if (Error error = KeptFields::fetchCells(field.runs, &loaded))
      return error;

  std::vector<uint32_t> words;
  {
    std::scoped_lock lock(loaded.mutex);
    if (!loaded.connection)
      if (Error error = Connection::open(loaded.folder, settings)
                            .moveInto(loaded.connection))
        return error;
    std::shared_ptr<KeptFields> earlier = KeptFields::on(loaded);
    if (Error error = runOnWafer(earlier.get()).moveInto(words)) {
      if (earlier)
        earlier->abandon();
      loaded.connection.reset();
      loaded.resident.clear();
      return error;
    }
  }
  if (Expected<std::string> refusal = bindFlaggedStores();
      !refusal || !refusal->empty())
    return refusal;

  Evaluator host(*this);
  host.results.resize(instance->binding.results.size());
  for (const HostValue &value : image.program) {
    if (value.kind != HostValue::Kind::Result)
      continue;
    using Kind = Binding::Result::Kind;
    auto [kind, word] = instance->binding.results[value.word];
    if (kind == Kind::WaferChoice && words[word] >= arguments.size())
      return joinErrors(
          std::move(host.failure),
          createStringError(
              "the kernel returned a pointer that it was not given"));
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
        variable.after == narrowScalar(variable.before))
      variable.after = variable.before;
  }
  remains = image.stepsRemain >= 0 && host.evaluate(image.stepsRemain);
  if (host.failure)
    return std::move(host.failure);
  return "";
}

void Launch::commit() const {
  for (const Field &field : fields) {
    if (!field.binding.written || field.isKept)
      continue;
    ScalarType type = field.binding.view.type;
    for (const Run &run : field.runs)
      for (int64_t i = 0; i < run.count; ++i)
        if (field.after[run.cell + i] != field.before[run.cell + i])
          storeCell(run, i, type, field.after[run.cell + i]);
  }
  for (const Variable &variable : variables)
    if (variable.after != variable.before)
      writeScalar(reinterpret_cast<void *>(variable.address), variable.type,
                  variable.after);
}

} // namespace wafer
