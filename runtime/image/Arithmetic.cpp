#include "runtime/image/Arithmetic.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <cstring>
#include <limits>

namespace wafer {

unsigned bitsOf(ScalarType type) {
  constexpr unsigned bits[] = {1, 8, 16, 32, 64, 32, 64};
  return bits[static_cast<unsigned>(type)];
}

unsigned bytesOf(ScalarType type) { return (bitsOf(type) + 7) / 8; }

Word floatWord(ScalarType type, double value) {
  if (type == ScalarType::F32)
    value = static_cast<float>(value);
  return std::bit_cast<Word>(value);
}

bool fitsFloat(Word value) {
  double number = toDouble(value);
  return number == 0 || !std::isfinite(number) ||
         std::isnormal(static_cast<float>(number));
}

Word narrowScalar(Word value) {
  double number = toDouble(value);
  if (number != 0 && static_cast<float>(number) == 0)
    number = std::copysign(std::numeric_limits<float>::denorm_min(), number);
  return floatWord(ScalarType::F32, number);
}

Word integerWord(ScalarType type, uint64_t value) {
  if (type == ScalarType::I1)
    return value & 1;
  return llvm::SignExtend64(value, bitsOf(type));
}

uint64_t zeroExtend(ScalarType type, Word word) {
  return word & llvm::maskTrailingOnes<uint64_t>(bitsOf(type));
}

bool isHostOnly(Opcode opcode) {
#define MATH_FUNCTION(NAME, FUNCTION, ARGUMENTS, OP, CSL)                      \
  if (opcode == Opcode::NAME)                                                  \
    return llvm::StringRef(CSL).empty();
#include "runtime/image/Operations.def"
  return false;
}

template <typename T>
static T computeFloat(Opcode opcode, T a, T b) {
  switch (opcode) {
    // clang-format off
  case Opcode::FloatExtend:
  case Opcode::FloatTruncate: return a;
  case Opcode::FloatAdd: return a + b;
  case Opcode::FloatSub: return a - b;
  case Opcode::FloatMul: return a * b;
  case Opcode::FloatDiv: return a / b;
  case Opcode::FloatNegate: return -a;
  case Opcode::FloatMin: return std::fmin(a, b);
  case Opcode::FloatMax: return std::fmax(a, b);
#define MATH_FUNCTION(NAME, FUNCTION, ARGUMENTS, OP, CSL) \
  case Opcode::NAME: return std::FUNCTION ARGUMENTS;
#include "runtime/image/Operations.def"
  default: return 0;
    // clang-format on
  }
}

static uint64_t computeInteger(Opcode opcode, ScalarType operandType, Word a,
                               Word b) {
  uint64_t ua = zeroExtend(operandType, a), ub = zeroExtend(operandType, b);
  double fa = toDouble(a), fb = toDouble(b);
  switch (opcode) {
    // clang-format off
  case Opcode::Add: return ua + ub;
  case Opcode::Sub: return ua - ub;
  case Opcode::Mul: return ua * ub;
  case Opcode::Div: return b == 0 ? 0 : b == -1 ? -ua : a / b;
  case Opcode::DivUnsigned: return ub == 0 ? 0 : ua / ub;
  case Opcode::Rem: return b == 0 || b == -1 ? 0 : a % b;
  case Opcode::RemUnsigned: return ub == 0 ? 0 : ua % ub;
  case Opcode::And: return ua & ub;
  case Opcode::Or: return ua | ub;
  case Opcode::Xor: return ua ^ ub;
  case Opcode::ShiftLeft: return ua << (ub & 63);
  case Opcode::ShiftRight: return a >> (ub & 63);
  case Opcode::ShiftRightUnsigned: return ua >> (ub & 63);
  case Opcode::Equal: return a == b;
  case Opcode::NotEqual: return a != b;
  case Opcode::Less: return a < b;
  case Opcode::LessEqual: return a <= b;
  case Opcode::LessUnsigned: return ua < ub;
  case Opcode::LessEqualUnsigned: return ua <= ub;
  case Opcode::SignExtend: return operandType == ScalarType::I1 ? -a : a;
  case Opcode::ZeroExtend:
  case Opcode::Truncate: return ua;
  case Opcode::FloatToSigned:
    return std::fabs(fa) < 0x1p63 ? static_cast<int64_t>(fa) : 0;
  case Opcode::FloatToUnsigned:
    return fa > -1 && fa < 0x1p64 ? static_cast<uint64_t>(fa) : 0;
  case Opcode::FloatEqual: return fa == fb;
  case Opcode::FloatNotEqual: return fa != fb;
  case Opcode::FloatLess: return fa < fb;
  case Opcode::FloatLessEqual: return fa <= fb;
  default: return 0;
    // clang-format on
  }
}

template <typename T>
static T computeAs(Opcode opcode, ScalarType operandType, Word a, Word b) {
  if (opcode == Opcode::SignedToFloat)
    return static_cast<T>(a);
  if (opcode == Opcode::UnsignedToFloat)
    return static_cast<T>(zeroExtend(operandType, a));
  return computeFloat<T>(opcode, toDouble(a), toDouble(b));
}

Word compute(Opcode opcode, ScalarType type, ScalarType operandType,
             llvm::ArrayRef<Word> operands) {
  Word a = operands.front(), b = operands.back();
  if (opcode == Opcode::Select)
    return a ? operands[1] : b;
  if (type == ScalarType::F32)
    return floatWord(type, computeAs<float>(opcode, operandType, a, b));
  if (type == ScalarType::F64)
    return floatWord(type, computeAs<double>(opcode, operandType, a, b));
  return integerWord(type, computeInteger(opcode, operandType, a, b));
}

static_assert(std::endian::native == std::endian::little);

Word readScalar(const void *address, ScalarType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, address, bytesOf(type));
  if (type == ScalarType::F32)
    return fromWafer(type, bits);
  return integerWord(type, bits);
}

void writeScalar(void *address, ScalarType type, Word value) {
  if (type == ScalarType::F32)
    value = toWafer(type, value);
  std::memcpy(address, &value, bytesOf(type));
}

uint32_t toWafer(ScalarType type, Word value) {
  if (isFloat(type))
    return std::bit_cast<uint32_t>(static_cast<float>(toDouble(value)));
  return value;
}

Word fromWafer(ScalarType type, uint32_t bits) {
  if (isFloat(type))
    return floatWord(type, std::bit_cast<float>(bits));
  return integerWord(type, static_cast<int32_t>(bits));
}

} // namespace wafer
