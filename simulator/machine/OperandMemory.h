// The memory that an operand touches, and whether two operands share any.

#ifndef WAFER_SIMULATOR_MACHINE_OPERANDMEMORY_H
#define WAFER_SIMULATOR_MACHINE_OPERANDMEMORY_H

#include "simulator/Bytecode.h"

namespace wafer::sim {

struct OperandMemory {
  /// Null unless it is a mem4d_dsd's.
  const Shape *shape = nullptr;
  /// In bytes; `step` is that of the innermost dimension.
  int32_t address = 0, step = 0, size = 0;
  uint32_t count = 0;
  /// Every byte lies from `low` up to, but not at, `high`.
  int64_t low = 0, high = 0;

  static OperandMemory ofBytes(int32_t address, int32_t size) {
    return {nullptr, address, 0, size, 1, address, address + size};
  }
  int64_t addressOf(uint32_t element) const {
    return address +
           (shape ? shape->offsetOf(element) * size : int64_t(element) * step);
  }
  /// Sets `count`, and the bounds that follow from it.
  void cover(uint32_t elements);
  bool operator==(const OperandMemory &) const = default;
};

/// Walks an operand row by row.
class Cursor {
public:
  Cursor() = default;
  /// At element `done` of `memory`, whose first element is at `first`.
  Cursor(uint8_t *first, const OperandMemory &memory, uint32_t done)
      : row{first + (memory.addressOf(done) - memory.address), memory.step},
        shape(memory.shape), size(memory.size) {
    if (!shape)
      return;
    for (unsigned d = 0; done && d < shape->rank; done /= shape->extents[d++])
      index[d] = done % shape->extents[d];
    left = shape->extents[0] - index[0];
  }

  /// Returns whether that ends a row of a mem4d_dsd.
  bool advance(unsigned count) {
    row.first += ptrdiff_t(count) * row.step;
    if (!shape || (left -= count))
      return false;
    left = shape->extents[0];
    int64_t jump = -shape->steps[0] * left;
    for (unsigned d = 1; d < shape->rank; ++d) {
      jump += shape->steps[d];
      if (++index[d] < shape->extents[d])
        break;
      jump -= shape->steps[d] * std::exchange(index[d], 0);
    }
    row.first += jump * size;
    return true;
  }

  Row row = {};
  /// The elements that remain in the row.
  unsigned left = UINT32_MAX;

private:
  const Shape *shape = nullptr;
  int32_t size = 0;
  int32_t index[4] = {};
};

enum class Overlap : uint8_t {
  None,
  /// The same elements in the same order.
  Identical,
  Partial,
};

/// Compares operands element by element when their bounds meet. Every PE
/// asks the same few questions at every step, so it keeps the answers.
class OverlapChecker {
public:
  Overlap compare(const OperandMemory &a, const OperandMemory &b) {
    if (a.high <= b.low || b.high <= a.low || !a.count || !b.count)
      return Overlap::None;
    return a == b ? Overlap::Identical : lookUp(a, b);
  }

private:
  struct Answer {
    OperandMemory a, b;
    Overlap overlap;
  };

  Overlap lookUp(const OperandMemory &a, const OperandMemory &b);

  std::vector<Answer> answers = std::vector<Answer>(4096);
};

} // namespace wafer::sim

#endif
