// The code that a PE runs, once all that is comptime has been folded away.

#ifndef WAFER_SIMULATOR_BYTECODE_H
#define WAFER_SIMULATOR_BYTECODE_H

#include "simulator/Diagnostic.h"
#include "simulator/Scalar.h"
#include "simulator/VectorOps.h"
#include <array>

namespace wafer::sim {

/// A register of the running function or, if negative, the complement of an
/// index into the tile's constants. The default is the constant 0.
using Operand = int32_t;
constexpr Operand kZero = -1;

enum class Opcode : uint8_t {
  Nop,
  /// result = a, wrapped to `type`.
  Move,
  /// result = a op b; `variant` is an Arithmetic.
  Arithmetic,
  /// result = f(a, b); `variant` is a MathFunction.
  Math,
  /// `variant` is the ScalarType of a.
  Convert,

  /// result = *a.
  Load,
  /// *a = b.
  Store,
  /// Copies c bytes from b to a, or zeros if `variant` is set.
  Copy,
  /// result = a + b * size, for b below the bound; c is `bound << 32 | size`.
  Index,
  /// result = a + b * c, within the variable that a points into.
  IndexPointer,

  /// Jumps go to the instruction numbered `result`.
  Jump,
  JumpIfFalse,
  JumpIfTrue,
  /// Jumps unless a is below b, and otherwise counts an element of @map.
  MapPass,
  /// result = function a, of c arguments that start at register b.
  Call,
  Return,
  Assert,

  /// result = descriptor a, edited by b * c.
  SetBase,
  AddBytes,
  SetLength,
  SetStride,
  /// result = the lesser of b and the length of a, of OperandKind `variant`.
  Length,
  /// result = the address of element b, of `type`, of descriptor a.
  ElementAddress,
  /// Runs the VectorSite numbered c.
  Vector,
  LoadDsr,
  /// FIFO a gets length b, for reading if `variant` is set.
  SetFifoLength,

  Activate,
  Block,
  Unblock,
  /// result = the Intrinsic `variant` of a and b.
  Intrinsic,
};

/// What the simulator's libraries cannot write in CSL.
enum class Intrinsic : uint8_t {
  UnblockCommands,
  CoordinateX,
  CoordinateY,
  EnableClock,
  DisableClock,
  ReadClock,
  Random,
  SeedRandom,
  PrintString,
  PrintInteger,
  PrintFloat,
  SetRoutes,
  SetSwitch,
  ClearSwitches,
  ResetSwitchPosition,
  ExitTeardown,
};

struct Instruction {
  Opcode opcode;
  ScalarType type = ScalarType::I64;
  uint8_t variant = 0;
  /// Zero for bookkeeping that real code would not need; that also takes no
  /// room in the estimate of code.
  uint8_t cycles = 0;
  int32_t result = 0;
  Operand a = kZero, b = kZero, c = kZero;
};

struct Function {
  std::string name;
  unsigned registers = 0;
  /// Its arrays have one fixed place, so it cannot be active twice.
  bool hasStaticLocals = false;
  std::vector<Instruction> code;
  /// One for each instruction.
  std::vector<Location> locations;
};

enum class OperandKind : uint8_t {
  None,
  Scalar,
  Pointer,
  Mem1d,
  Mem4d,
  FabricIn,
  FabricOut,
  Fifo,
  Dsr,
};

/// A DSD of any kind, which fits a register.
struct Descriptor {
  static constexpr uint8_t kUnset = 0xff;
  enum Flags : uint8_t {
    kIndexOffset = 1,
    kControl = 2,
    kAdvanceSwitch = 4,
    kSimd = 8,
  };

  /// Of the first element. On the fabric: the colour, then the queue.
  uint16_t address = 0;
  /// Of a mem4d_dsd, the number of its Shape.
  uint16_t extent = 0;
  /// The variable that it was made from, and may not leave.
  uint16_t object = 0;
  int8_t stride = 0;
  uint8_t flags = 0;

  uint8_t color() const { return address & 0xff; }
  uint8_t queue() const { return address >> 8; }
  int64_t bits() const { return std::bit_cast<int64_t>(*this); }
  static Descriptor from(int64_t bits) {
    return std::bit_cast<Descriptor>(bits);
  }
};

/// The walk of a mem4d_dsd, innermost dimension first.
struct Shape {
  unsigned rank = 1;
  std::array<int32_t, 4> extents = {1, 1, 1, 1};
  /// Elements between one index and the next, unlike CSL's strides.
  std::array<int64_t, 4> steps = {};

  int64_t count() const {
    return int64_t(extents[0]) * extents[1] * extents[2] * extents[3];
  }
  int64_t offsetOf(uint32_t element) const {
    int64_t offset = 0;
    for (unsigned d = 0; d < rank && element; element /= extents[d++])
      offset += steps[d] * (element % extents[d]);
    return offset;
  }
  bool operator==(const Shape &) const = default;
};

enum class Action : uint8_t { None, Terminate, Activate, Unblock };

/// The last argument of a DSD operation or of @load_to_dsr.
struct Settings {
  bool async = false;
  bool saveAddress = false;
  bool hasIndex = false;
  int8_t microthread = -1;
  Action onEnd = Action::None, onControl = Action::None;
  Operand endTask = kZero, controlTask = kZero, index = kZero;
};

/// One DSD operation in the text. A @load_to_dsr has the DSR and then the DSD.
struct VectorSite {
  VectorOp op = VectorOp::Mov32;
  /// The destination, and then the sources.
  std::array<OperandKind, 3> kinds = {};
  std::array<Operand, 3> operands = {kZero, kZero, kZero};
  /// The multiplier of a multiply-add.
  Operand scalar = kZero;
  Settings settings;
  Location location;
};

} // namespace wafer::sim

#endif
