// Scalar arithmetic, the same when folded and when run. A value is 64 bits: an
// integer extended by its sign or with zeros, or a float's own bits.

#ifndef WAFER_SIMULATOR_SCALAR_H
#define WAFER_SIMULATOR_SCALAR_H

#include "simulator/Program.h"
#include <bit>
#include <cstring>

namespace wafer::sim {

enum class Arithmetic : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
};

/// Functions of one or two floats that <math> rests on.
enum class MathFunction : uint8_t {
  Negate,
  Abs,
  Floor,
  Ceil,
  Sqrt,
  InvSqrt,
  Exp,
  Log,
  Sin,
  Cos,
  Tanh,
  Pow,
};

constexpr bool isComparison(Arithmetic op) { return op >= Arithmetic::Equal; }
constexpr bool isFloat(ScalarType type) { return type >= ScalarType::F16; }

constexpr bool isSigned(ScalarType type) {
  using enum ScalarType;
  return type == I8 || type == I16 || type == I32 || type == I64;
}

/// As CSL spells them, in the order of ScalarType.
constexpr const char *kScalarNames[] = {
    "bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32"};

constexpr unsigned bytesOf(ScalarType type) {
  constexpr uint8_t kBytes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4};
  return kBytes[unsigned(type)];
}

/// Drops the bits that `type` lacks.
constexpr int64_t wrap(ScalarType type, uint64_t bits) {
  unsigned unused = 64 - 8 * bytesOf(type);
  return isSigned(type) ? int64_t(bits << unused) >> unused
                        : int64_t(bits << unused >> unused);
}

inline double toDouble(ScalarType type, int64_t bits) {
  if (type == ScalarType::F32)
    return std::bit_cast<float>(uint32_t(bits));
  return std::bit_cast<_Float16>(uint16_t(bits));
}

inline int64_t fromDouble(ScalarType type, double value) {
  if (type == ScalarType::F32)
    return std::bit_cast<uint32_t>(float(value));
  return std::bit_cast<uint16_t>(_Float16(value));
}

template <typename T>
T loadAs(const uint8_t *address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <typename T>
void storeAs(uint8_t *address, T value) {
  std::memcpy(address, &value, sizeof value);
}

inline int64_t loadScalar(ScalarType type, const uint8_t *address) {
  switch (bytesOf(type)) {
  case 1:
    return wrap(type, *address);
  case 2:
    return wrap(type, loadAs<uint16_t>(address));
  case 4:
    return wrap(type, loadAs<uint32_t>(address));
  default:
    return loadAs<int64_t>(address);
  }
}

inline void storeScalar(ScalarType type, uint8_t *address, int64_t bits) {
  switch (bytesOf(type)) {
  case 1:
    return storeAs<uint8_t>(address, bits);
  case 2:
    return storeAs<uint16_t>(address, bits);
  case 4:
    return storeAs<uint32_t>(address, bits);
  default:
    return storeAs(address, bits);
  }
}

template <typename T>
bool compare(Arithmetic op, T a, T b) {
  switch (op) {
  case Arithmetic::Equal:
    return a == b;
  case Arithmetic::NotEqual:
    return a != b;
  case Arithmetic::Less:
    return a < b;
  case Arithmetic::LessEqual:
    return a <= b;
  case Arithmetic::Greater:
    return a > b;
  default:
    return a >= b;
  }
}

inline double floatArithmetic(Arithmetic op, double a, double b) {
  switch (op) {
  case Arithmetic::Add:
    return a + b;
  case Arithmetic::Subtract:
    return a - b;
  case Arithmetic::Multiply:
    return a * b;
  default:
    return a / b;
  }
}

/// An integer divisor must not be zero.
inline int64_t applyArithmetic(Arithmetic op, ScalarType type, int64_t a,
                               int64_t b) {
  if (isFloat(type)) {
    // A double is wide enough that rounding twice equals rounding once.
    double x = toDouble(type, a), y = toDouble(type, b);
    return isComparison(op) ? compare(op, x, y)
                            : fromDouble(type, floatArithmetic(op, x, y));
  }
  uint64_t x = a, y = b;
  switch (op) {
  case Arithmetic::Add:
    return wrap(type, x + y);
  case Arithmetic::Subtract:
    return wrap(type, x - y);
  case Arithmetic::Multiply:
    return wrap(type, x * y);
  case Arithmetic::Divide:
    return wrap(type, !isSigned(type) ? x / y : b == -1 ? -x : a / b);
  case Arithmetic::Remainder:
    return !isSigned(type) ? x % y : b == -1 ? 0 : a % b;
  case Arithmetic::And:
    return a & b;
  case Arithmetic::Or:
    return a | b;
  case Arithmetic::Xor:
    return wrap(type, x ^ y);
  case Arithmetic::ShiftLeft:
    return y > 63 ? 0 : wrap(type, x << y);
  case Arithmetic::ShiftRight:
    if (isSigned(type))
      return a >> (y > 63 ? 63 : y);
    return y > 63 ? 0 : x >> y;
  default:
    return isSigned(type) ? compare(op, a, b) : compare(op, x, y);
  }
}

/// As `@as`.
int64_t convertScalar(ScalarType to, ScalarType from, int64_t bits);

double applyMath(MathFunction function, double a, double b);

} // namespace wafer::sim

#endif
