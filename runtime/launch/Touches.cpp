#include "runtime/launch/Touches.h"

#include "runtime/launch/KeptFields.h"
#include "runtime/launch/Messages.h"

using namespace llvm;

namespace wafer {
namespace {

/// Works out where a statement's touches lie, before it runs.
class Forecast : public HostEvaluator {
public:
  Forecast(const KernelImage &image, ArrayRef<Word> roots,
           KeptFields::Requests &requests)
      : HostEvaluator(image.program), image(image), roots(roots),
        requests(requests) {}

  Error fetch();

private:
  /// Past this many, fetching everything is the quicker way.
  static constexpr int64_t mostVisits = 1 << 22;
  static constexpr size_t mostBuffers = 1 << 16;

  /// A scalar that the forecast rests on, and the value that gave its address.
  struct Premise {
    Run run;
    HostId address;
  };

  std::optional<Word> supply(HostId id) override;
  Word load(Word address, ScalarType type) override;
  void setCounter(HostId counter, Word value);
  /// False if the touch may reach everything.
  bool visit(const Touch &touch, ArrayRef<Touch::Loop> loops);
  bool add(const Touch &touch, int64_t count = 1, int64_t stride = 0);
  bool changesPremises() const;

  const KernelImage &image;
  ArrayRef<Word> roots;
  KeptFields::Requests &requests;
  std::map<HostId, Word> counters;
  std::vector<Run> ranges;
  std::vector<Premise> loads, variables;
  bool readsText = false, writesText = false, starts = false, waits = false;
  int64_t visits = 0;
  Error failure = Error::success();
};

std::optional<Word> Forecast::supply(HostId id) {
  const HostValue &value = program[id];
  if (value.kind == HostValue::Kind::Root)
    return roots[value.word];
  if (value.kind == HostValue::Kind::Counter)
    return counters[id];
  if (value.kind != HostValue::Kind::Load)
    return std::nullopt;
  if (none_of(drop_begin(value.operands),
              [&](HostId guard) { return evaluate(guard); }))
    return 0;
  Word address = evaluate(value.operands[0]);
  loads.push_back(
      {{.address = address, .bytes = bytesOf(value.type)}, value.operands[0]});
  return load(address, value.type);
}

Word Forecast::load(Word address, ScalarType type) {
  if (isNull(address))
    return 0;
  Run run{.address = address, .bytes = bytesOf(type)};
  failure = joinErrors(std::move(failure), KeptFields::fetchCells(run));
  return readScalar(run.at(0), type);
}

void Forecast::setCounter(HostId counter, Word value) {
  counters[counter] = value;
  // What depends on a counter comes after it.
  forgetFrom(counter);
}

bool Forecast::add(const Touch &touch, int64_t count, int64_t stride) {
  if (touch.kind == Touch::Kind::Everything)
    return false;
  if (touch.kind == Touch::Kind::Text) {
    (touch.written ? writesText : readsText) = true;
    return true;
  }
  Word address = evaluate(touch.address), size = evaluate(touch.size);
  if (touch.kind == Touch::Kind::Start) {
    requests.sizes[address] = size;
    return starts = true;
  }
  if (touch.kind == Touch::Kind::Wait) {
    // What an unknown request receives might change any premise.
    for (Word end = address + size; address < end;
         address += requests.sizes[address])
      if (!requests.sizes.contains(address))
        return false;
    return waits = true;
  }
  if (touch.kind == Touch::Kind::Message) {
    std::optional<std::vector<Run>> runs = runsOfMessage(
        address, size, evaluate(touch.datatype), evaluate(touch.communicator));
    for (Run run : runs.value_or(std::vector<Run>())) {
      run.written = touch.written;
      ranges.push_back(run);
    }
    return runs.has_value();
  }
  if (size <= 0 || size > UINT_MAX)
    return size == 0;
  Run run{address + std::min<Word>(0, (count - 1) * stride), count,
          std::abs(stride), unsigned(size)};
  if (touch.kind == Touch::Kind::Variable && touch.written)
    variables.push_back({run, touch.address});
  else
    run.written = touch.written;
  ranges.push_back(run);
  return true;
}

bool Forecast::visit(const Touch &touch, ArrayRef<Touch::Loop> loops) {
  if (++visits > mostVisits)
    return false;
  if (loops.empty())
    return !evaluate(touch.guard) || add(touch);
  const Touch::Loop &loop = loops.front();
  Word lower = evaluate(loop.lower), upper = evaluate(loop.upper),
       step = evaluate(loop.step);
  if (lower >= upper || step <= 0)
    return lower >= upper;
  if (loops.size() == 1 && touch.isStrided && upper - lower > step) {
    if (!evaluate(touch.guard))
      return true;
    setCounter(loop.counter, lower + step);
    Word second = evaluate(touch.address);
    setCounter(loop.counter, lower);
    return add(touch, (upper - lower - 1) / step + 1,
               second - evaluate(touch.address));
  }
  for (Word value = lower; value < upper; value += step) {
    setCounter(loop.counter, value);
    if (!visit(touch, loops.drop_front()))
      return false;
  }
  return true;
}

/// The compiler followed each scalar by its name. That was wrong if the
/// statement also changes it in another way, as a receive or a pointer may.
bool Forecast::changesPremises() const {
  std::vector<Run> written;
  copy_if(ranges, std::back_inserter(written), std::mem_fn(&Run::written));
  if (waits)
    for (auto [begin, end] : requests.buffers)
      written.push_back(
          {.address = begin, .count = end - begin, .stride = 1, .bytes = 1});
  RunIndex index(std::move(written));
  bool changes = false;
  for (const Premise &premise : concat<const Premise>(loads, variables)) {
    index.forEachOverlap(premise.run,
                         [&](const Run &, Span) { changes = true; });
    changes |= writesText && premise.run.bytes == 1;
    changes |= any_of(variables, [&](const Premise &variable) {
      return variable.address != premise.address &&
             variable.run.address < premise.run.end() &&
             premise.run.address < variable.run.end();
    });
  }
  return changes;
}

Error Forecast::fetch() {
  // In the statement's order, since nothing is known after the first surprise.
  bool isBounded =
      all_of(image.touches,
             [&](const Touch &touch) { return visit(touch, touch.loops); }) &&
      all_of(image.assumptions,
             [&](const KernelImage::Assumption &assumption) {
               return evaluate(assumption.holds);
             }) &&
      !changesPremises();
  if (failure)
    return std::move(failure);
  for (const Run &range : ranges)
    if (starts && range.written)
      requests.buffers.emplace(range.address, range.end());
  if (!isBounded || requests.buffers.size() > mostBuffers)
    return KeptFields::fetchAll();
  if (readsText || writesText)
    if (Error error = KeptFields::fetchText())
      return error;
  return KeptFields::fetchCells(ranges);
}

} // namespace

Error fetchTouched(const KernelImage &image, ArrayRef<Word> roots) {
  std::shared_ptr<KeptFields::Requests> requests =
      KeptFields::requestsOfThread();
  return requests ? Forecast(image, roots, *requests).fetch()
                  : Error::success();
}

} // namespace wafer
