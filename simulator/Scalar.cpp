#include "simulator/Scalar.h"
#include <cmath>

namespace wafer::sim {

int64_t convertScalar(ScalarType to, ScalarType from, int64_t bits) {
  if (isFloat(from)) {
    double value = toDouble(from, bits);
    if (isFloat(to))
      return fromDouble(to, value);
    if (to == ScalarType::Bool)
      return value != 0;
    // What does not fit is unspecified in CSL, but must not be so in C++.
    return std::fabs(value) < 0x1p63 ? wrap(to, int64_t(value)) : 0;
  }
  if (to == ScalarType::F32)
    return std::bit_cast<uint32_t>(isSigned(from) ? float(bits)
                                                  : float(uint64_t(bits)));
  if (to == ScalarType::F16)
    return fromDouble(to,
                      isSigned(from) ? double(bits) : double(uint64_t(bits)));
  return to == ScalarType::Bool ? bits != 0 : wrap(to, bits);
}

double applyMath(MathFunction function, double a, double b) {
  switch (function) {
  case MathFunction::Negate:
    return -a;
  case MathFunction::Abs:
    return std::fabs(a);
  case MathFunction::Floor:
    return std::floor(a);
  case MathFunction::Ceil:
    return std::ceil(a);
  case MathFunction::Sqrt:
    return std::sqrt(a);
  case MathFunction::InvSqrt:
    return 1 / std::sqrt(a);
  case MathFunction::Exp:
    return std::exp(a);
  case MathFunction::Log:
    return std::log(a);
  case MathFunction::Sin:
    return std::sin(a);
  case MathFunction::Cos:
    return std::cos(a);
  case MathFunction::Tanh:
    return std::tanh(a);
  case MathFunction::Pow:
    return std::pow(a, b);
  }
  llvm_unreachable("unknown math function");
}

} // namespace wafer::sim
