// The attributes by which one pass tells a later one something.

#ifndef WAFER_LOWERING_ATTRIBUTES_H
#define WAFER_LOWERING_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace wafer {

/// On a scalar argument: a value for a run of the folder by itself.
inline constexpr llvm::StringLiteral suggestedAttribute = "stencil.suggested";
/// On a table that a tile's kernel computes afresh at each visit.
inline constexpr llvm::StringLiteral replayedAttribute = "stencil.replayed";
/// On a kernel: the user's axis that each of x, y and z is, or -1.
inline constexpr llvm::StringLiteral sourceAxesAttribute =
    "stencil.source_axes";
/// On a `stencil.load`: the plan has no room to keep its halo across a loop.
inline constexpr llvm::StringLiteral pinnedAttribute = "csl_stencil.pinned";
/// On a `stencil.apply`: it only copies from whole blocks away.
inline constexpr llvm::StringLiteral relayAttribute = "csl_stencil.relay";
/// On a `stencil.alloc`: the bounds along x and y beyond which it is always 0.
inline constexpr llvm::StringLiteral nonZeroAttribute = "csl_stencil.non_zero";
/// On a kernel: that padding has no PEs, so columns from beyond the fabric are
/// 0.
inline constexpr llvm::StringLiteral zerosBeyondAttribute =
    "csl_stencil.zeros_beyond";
/// On a `stencil.apply`: into how many strips of rows it cuts a block.
inline constexpr llvm::StringLiteral stripsAttribute = "csl_stencil.strips";
/// On a kernel: its rotating loops are to be unrolled.
inline constexpr llvm::StringLiteral unrollAttribute = "csl_stencil.unroll";
/// On a table, and on the `stencil.extract`s that fill it: each PE records only
/// its own cells, and the copies are merged at the kernel's end.
inline constexpr llvm::StringLiteral deferredAttribute = "csl_stencil.deferred";

} // namespace wafer

#endif
