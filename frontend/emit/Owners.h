// Which source file each entry of a --wafer-emit directory was written for, so
// that two files of one name do not take turns in it.

#ifndef WAFER_FRONTEND_EMIT_OWNERS_H
#define WAFER_FRONTEND_EMIT_OWNERS_H

#include "llvm/Support/Error.h"

namespace wafer::frontend {

/// Records that `entry` is written for `source`, unless it belongs to another
/// source that still exists. Gives that one, or else an empty string.
llvm::Expected<std::string> claimEntry(llvm::StringRef directory,
                                       llvm::StringRef entry,
                                       llvm::StringRef source);

} // namespace wafer::frontend

#endif
