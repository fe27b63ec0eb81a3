// What each DSD operation takes, and its arithmetic.

#ifndef WAFER_SIMULATOR_VECTOROPS_H
#define WAFER_SIMULATOR_VECTOROPS_H

#include "simulator/CostModel.h"

namespace wafer::sim {

enum class VectorOp : uint8_t {
#define VECTOR_OP(Name, ...) Name,
#include "simulator/VectorOps.def"
};

/// Which operands need not be descriptors.
enum VectorForms : uint8_t {
  kNone = 0,
  /// The first source may be a scalar.
  kFirst = 1,
  kSecond = 2,
  /// The destination may be a pointer to a scalar.
  kPointer = 4,
  kEither = kFirst | kSecond,
  kMove = kFirst | kPointer,
  kReduce = kEither | kPointer,
};

struct VectorOpInfo {
  const char *name;
  unsigned sources;
  VectorForms forms;
  /// Of the destination and the two sources.
  ScalarType types[3];
  unsigned CostModel::*rate;
};

llvm::ArrayRef<VectorOpInfo> vectorOps();
inline const VectorOpInfo &infoOf(VectorOp op) {
  return vectorOps()[unsigned(op)];
}

/// Evenly spaced elements in the host's memory.
struct Row {
  uint8_t *first;
  /// In bytes.
  int step;
};

/// Applies `op` to `count` elements in order. The result is either one of
/// the sources or apart from it.
void applyVectorOp(Row result, Row first, Row second, VectorOp op,
                   uint32_t scalar, unsigned count);

} // namespace wafer::sim

#endif
