// What the host computes at a launch: the values that do not change inside the
// annotated statement, reached from the addresses of its variables.

#ifndef WAFER_RUNTIME_IMAGE_HOSTPROGRAM_H
#define WAFER_RUNTIME_IMAGE_HOSTPROGRAM_H

#include "runtime/image/Arithmetic.h"
#include <optional>
#include <tuple>
#include <vector>

namespace wafer {

/// A position in a HostProgram.
using HostId = int32_t;

struct HostValue {
  enum class Kind : uint8_t {
    Constant,
    /// The argument of wafer_launch that `word` numbers.
    Root,
    /// The kernel's result that `word` numbers.
    Result,
    /// The scalar at the address operands[0]. Memory is read only if one of the
    /// other operands is true, since the statement reads it only then.
    Load,
    /// For the std::vectors from address operands[0] up to operands[1], each of
    /// `word` bytes: how many bytes each holds, or -1 if they differ.
    RowBytes,
    /// Whether a kernel inside a host loop may take more than one step.
    RunsAhead,
    /// The steps of the time loop that earlier launches have taken, and the
    /// most that this one may, or 0 for all. Tables indexed by the step may be
    /// too long for one launch.
    StepsTaken,
    StepsAllowed,
    /// A variable of a Touch::Loop or of a Repeat.
    Counter,
    /// Steps its counters at most operands[0] times, for as long as operands[1]
    /// holds, and then gives operands[2]. The rest are triples: a Counter, its
    /// first value and its next. What depends on the counters lies between the
    /// first of them and this.
    Repeat,
    Compute,
  };

  Kind kind = Kind::Constant;
  ScalarType type = ScalarType::I64;
  Opcode opcode = Opcode::Add;
  Word word = 0;
  std::vector<HostId> operands;

  auto operator<=>(const HostValue &) const = default;
  auto members() { return std::tie(kind, type, opcode, word, operands); }
};

using HostProgram = std::vector<HostValue>;

/// Evaluates each value once, and only when it is asked for.
class HostEvaluator {
public:
  explicit HostEvaluator(const HostProgram &program)
      : program(program), values(program.size()) {}
  virtual ~HostEvaluator() = default;

  Word evaluate(HostId id);

protected:
  /// Lets a subclass give a value that is not computed from its operands.
  virtual std::optional<Word> supply(HostId id) = 0;
  virtual Word load(Word address, ScalarType type) = 0;
  /// Has the values from `first` on evaluated anew.
  void forgetFrom(HostId first) {
    std::fill(values.begin() + first, values.end(), std::nullopt);
  }

  const HostProgram &program;

private:
  Word derive(const HostValue &value);
  Word repeat(const HostValue &value);
  Word rowBytes(Word begin, Word end, Word step);

  std::vector<std::optional<Word>> values;
};

} // namespace wafer

#endif
