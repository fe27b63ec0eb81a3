// How large a statement may be. Each limit lies past what fits the memory of a
// PE, so it only makes the refusal quick. docs/accepted-code.md lists them.

#ifndef WAFER_LOWERING_RAISE_LIMITS_H
#define WAFER_LOWERING_RAISE_LIMITS_H

#include <cstddef>

namespace wafer::limits {

/// Reads and writes of elements, once calls are inlined and loops unrolled.
inline constexpr size_t mostAccesses = 4096;
/// The ops of a raised kernel.
inline constexpr size_t mostOperations = 16384;
/// Operations that each use the result of the one before.
inline constexpr unsigned longestChain = 2048;

} // namespace wafer::limits

#endif
