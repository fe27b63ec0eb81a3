#include "frontend/import/EarlyRaise.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace wafer::frontend {
namespace {

constexpr Word usualSize = 36;
constexpr size_t mostVaried = 12;

/// Runs the host's program with guesses in place of memory.
class Guesser : public HostEvaluator {
public:
  Guesser(const ImportedKernel &kernel,
          const std::map<std::string, int64_t> &sizes,
          std::map<HostId, Word> guesses = {})
      : HostEvaluator(kernel.image.program), kernel(kernel), sizes(sizes),
        guesses(std::move(guesses)) {}

  std::variant<RaisedKernel, RaiseFailure> raise() {
    const KernelImage &image = kernel.image;
    auto arguments = llvm::to_vector(llvm::seq<Word>(image.arguments.size()));
    for (unsigned position : shapeArguments(kernel.function()))
      arguments[position] =
          evaluate(image.arguments[position]) ^ Word(position == flipped);
    auto result = raiseKernel(kernel.function(), arguments);
    // If not all steps fit, the launch will take fewer at a time.
    const auto *failure = std::get_if<RaiseFailure>(&result);
    const Word *next =
        std::next(llvm::find(KernelImage::windows, stepsAllowed));
    if (!failure || !failure->dependsOnStep || !failure->dependsOnSizes ||
        image.stepsRemain < 0 || next == std::end(KernelImage::windows))
      return result;
    Guesser windowed(kernel, sizes, guesses);
    windowed.stepsAllowed = *next;
    windowed.flipped = flipped;
    return windowed.raise();
  }

  Word stepsAllowed = 0;
  /// A condition among the arguments that is taken the other way.
  std::optional<unsigned> flipped;
  std::vector<HostId> unknown;
  std::vector<std::string> given;

private:
  std::optional<Word> supply(HostId id) override;
  Word load(Word, ScalarType) override { return 0; }

  const ImportedKernel &kernel;
  const std::map<std::string, int64_t> &sizes;
  std::map<HostId, Word> guesses;
};

std::optional<Word> Guesser::supply(HostId id) {
  const HostValue &value = program[id];
  const HostNote &note = kernel.notes.at(id);
  if (value.kind == HostValue::Kind::Constant)
    return std::nullopt;
  if (note.likely)
    return evaluate(*note.likely);
  if (value.kind == HostValue::Kind::StepsTaken)
    return 0;
  if (value.kind == HostValue::Kind::StepsAllowed)
    return stepsAllowed;
  if (note.usuallyTrue)
    return 1;
  if (value.kind == HostValue::Kind::Compute && note.unit == 0)
    return std::nullopt;

  Word number = usualSize;
  // `sizes(nx = 8)` also names `grid.nx`.
  auto size = sizes.find(note.name);
  if (size == sizes.end())
    size = sizes.find(note.name.substr(note.name.rfind('.') + 1));
  if (size != sizes.end() && !note.isPointer) {
    given.push_back(size->first);
    number = size->second;
  } else {
    unknown.push_back(id);
    if (auto guess = guesses.find(id); guess != guesses.end())
      number = guess->second;
    if (note.isPointer)
      number *= (id + 1) * sizeof(double);
  }
  if (isFloat(value.type))
    return floatWord(value.type, number);
  if (value.type == ScalarType::I1)
    return number != 0;
  return integerWord(value.type, number * std::max<int64_t>(note.unit, 1));
}

} // namespace

EarlyRaise raiseEarly(const ImportedKernel &kernel,
                      const std::map<std::string, int64_t> &sizes,
                      Word stepsAllowed) {
  Guesser first(kernel, sizes);
  first.stepsAllowed = stepsAllowed;
  EarlyRaise early{first.raise(), {}, first.given};
  if (first.unknown.empty())
    return early;
  for (HostId id : first.unknown)
    if (const std::string &name = kernel.notes.at(id).name;
        !llvm::is_contained(early.unknown, name))
      early.unknown.push_back(name);

  // One size may be a pitch, a plane or a radius. If none of these guesses
  // works either, a failure that sizes do not explain is taken for certain.
  std::optional<RaiseFailure> certain;
  auto works = [&](const std::variant<RaisedKernel, RaiseFailure> &result) {
    const auto *failure = std::get_if<RaiseFailure>(&result);
    if (failure && !failure->dependsOnSizes && !certain)
      certain = *failure;
    return !failure && std::get<RaisedKernel>(result).module;
  };
  auto allAt = [&](Word size) {
    std::map<HostId, Word> guesses;
    for (HostId id : first.unknown)
      guesses[id] = size;
    return guesses;
  };
  bool mayWork = works(*early.result);
  early.guessed = std::move(early.result);
  // The guess may have been taken for a radius.
  if (certain && certain->isTooLarge) {
    auto result = Guesser(kernel, sizes, allAt(3)).raise();
    const auto *failure = std::get_if<RaiseFailure>(&result);
    mayWork = !failure || !failure->isTooLarge;
  }
  auto attempt = [&](std::map<HostId, Word> guesses) {
    if (mayWork || (certain && certain->isTooLarge))
      return;
    auto result = Guesser(kernel, sizes, std::move(guesses)).raise();
    mayWork = works(result);
    if (mayWork)
      early.guessed = std::move(result);
  };
  constexpr Word plane = 4 * usualSize * usualSize;
  for (Word guess : {Word(2), 2 * usualSize, plane, 2 * usualSize * plane})
    for (HostId id : llvm::ArrayRef(first.unknown).take_front(mostVaried))
      // A size so small that the sweep all but vanishes proves nothing.
      if (!certain || guess > usualSize)
        attempt({{id, guess}});
  // Several pitches may be too short for a row of constant length.
  if (first.unknown.size() > 1)
    attempt(allAt(plane));
  early.result.reset();
  if (!mayWork && certain)
    early.result = *certain;
  return early;
}

std::optional<RaiseFailure>
findObstacle(const ImportedKernel &kernel,
             const std::map<std::string, int64_t> &sizes) {
  EarlyRaise early = raiseEarly(kernel, sizes);
  if (early.result) {
    const auto *failure = std::get_if<RaiseFailure>(&*early.result);
    return failure ? std::optional(*failure) : std::nullopt;
  }
  mlir::func::FuncOp function = kernel.function();
  if (!containsOp<mlir::scf::WhileOp>(function.getOperation()) &&
      !hasTablesInTime(function))
    return std::nullopt;
  auto conditions =
      llvm::filter_to_vector(shapeArguments(function), [&](unsigned position) {
        return function.getArgument(position).getType().isInteger(1) &&
               !kernel.notes.at(kernel.image.arguments[position]).usuallyTrue;
      });
  for (unsigned position : llvm::ArrayRef(conditions).take_front(mostVaried)) {
    Guesser guesser(kernel, sizes);
    guesser.flipped = position;
    auto result = guesser.raise();
    if (const auto *failure = std::get_if<RaiseFailure>(&result);
        failure && failure->dependsOnStep && !failure->dependsOnSizes)
      return *failure;
  }
  return std::nullopt;
}

} // namespace wafer::frontend
