// C's scalar arithmetic, as the compiler folds it and the host evaluates it.

#ifndef WAFER_RUNTIME_IMAGE_ARITHMETIC_H
#define WAFER_RUNTIME_IMAGE_ARITHMETIC_H

#include "llvm/ADT/ArrayRef.h"
#include <bit>
#include <cstdint>

namespace wafer {

enum class ScalarType : uint8_t { I1, I8, I16, I32, I64, F32, F64 };

enum class Opcode : uint8_t {
#define OPERATION(NAME, OP, PREDICATE) NAME,
#include "runtime/image/Operations.def"
};

/// A value of any scalar type: 0 or 1 for I1, sign-extended for the other
/// integers, and the bits of a double for both floating-point types.
using Word = int64_t;

inline bool isFloat(ScalarType type) { return type >= ScalarType::F32; }
inline double toDouble(Word word) { return std::bit_cast<double>(word); }

bool isHostOnly(Opcode opcode);

unsigned bytesOf(ScalarType type);
unsigned bitsOf(ScalarType type);

/// Rounds `value` to a floating-point type.
Word floatWord(ScalarType type, double value);
/// Whether rounding a double to a float loses no more than its low digits.
bool fitsFloat(Word value);
/// Rounds a double to one of the wafer's floats. Only 0 becomes 0, so that
/// `tolerance <= error` still fails for no error.
Word narrowScalar(Word value);
/// Wraps `value` to an integer type.
Word integerWord(ScalarType type, uint64_t value);
uint64_t zeroExtend(ScalarType type, Word word);

/// `operandType` is that of the last operand. Nothing traps: what C leaves
/// undefined gives some value, since the program may never have used it.
Word compute(Opcode opcode, ScalarType type, ScalarType operandType,
             llvm::ArrayRef<Word> operands);

Word readScalar(const void *address, ScalarType type);
void writeScalar(void *address, ScalarType type, Word value);

/// The 32 bits that stand for a value on the wafer, and back.
uint32_t toWafer(ScalarType type, Word value);
Word fromWafer(ScalarType type, uint32_t bits);

} // namespace wafer

#endif
