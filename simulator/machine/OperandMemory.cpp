#include "simulator/machine/OperandMemory.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Hashing.h"

namespace wafer::sim {

void OperandMemory::cover(uint32_t elements) {
  count = elements;
  low = high = address;
  if (!count)
    return;
  auto extend = [&](int64_t reach) { (reach < 0 ? low : high) += reach; };
  if (!shape) {
    extend(int64_t(count - 1) * step);
  } else if (count == shape->count()) {
    for (unsigned d = 0; d < shape->rank; ++d)
      extend((shape->extents[d] - 1) * shape->steps[d] * size);
  } else {
    for (uint32_t i = 0; i < count; ++i) {
      low = std::min(low, addressOf(i));
      high = std::max(high, addressOf(i));
    }
  }
  high += size;
}

static Overlap compareElements(const OperandMemory &a, const OperandMemory &b) {
  bool isIdentical = a.count == b.count && a.size == b.size;
  for (uint32_t i = 0; isIdentical && i < a.count; ++i)
    isIdentical = a.addressOf(i) == b.addressOf(i);
  if (isIdentical)
    return Overlap::Identical;

  int64_t base = std::min(a.low, b.low);
  llvm::BitVector touched(std::max(a.high, b.high) - base);
  for (uint32_t i = 0; i < a.count; ++i)
    touched.set(a.addressOf(i) - base, a.addressOf(i) - base + a.size);
  for (uint32_t i = 0; i < b.count; ++i)
    if (touched.find_first_in(b.addressOf(i) - base,
                              b.addressOf(i) - base + b.size) >= 0)
      return Overlap::Partial;
  return Overlap::None;
}

Overlap OverlapChecker::lookUp(const OperandMemory &a, const OperandMemory &b) {
  size_t hash = llvm::hash_combine(a.shape, a.address, a.count, b.shape,
                                   b.address, b.count);
  Answer &answer = answers[hash % answers.size()];
  if (answer.a != a || answer.b != b)
    answer = {a, b, compareElements(a, b)};
  return answer.overlap;
}

} // namespace wafer::sim
