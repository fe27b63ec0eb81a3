// How a double scalar becomes one of the wafer's floats.

#ifndef WAFER_RUNTIME_IMAGE_NARROWING_H
#define WAFER_RUNTIME_IMAGE_NARROWING_H

#include "runtime/image/Arithmetic.h"
#include <cmath>
#include <limits>

namespace wafer {

/// Only 0 becomes 0, so that `tolerance <= error` still fails for no error.
inline Word narrowScalar(Word value) {
  double number = toDouble(value);
  if (number != 0 && static_cast<float>(number) == 0)
    number = std::copysign(std::numeric_limits<float>::denorm_min(), number);
  return floatWord(ScalarType::F32, number);
}

} // namespace wafer

#endif
