// Guesses from a loop's spelling, for loops that the plugin refuses and so says
// no more about. They decide only what is worth listing.

#ifndef WAFER_FRONTEND_SCAN_GUESSES_H
#define WAFER_FRONTEND_SCAN_GUESSES_H

#include "clang/AST/Stmt.h"

namespace wafer::scan {

/// Whether it, or a function that it calls, assigns an element and reads one
/// with a subscript such as `i - 1`, or reads one array many times.
bool looksLikeStencil(const clang::Stmt *loop);

/// Whether it is a `for` whose body depends on the counter.
bool usesItsCounter(const clang::Stmt *loop);

/// Whether it is a `for` around one loop, and nothing else but declarations.
bool isPerfectNest(const clang::Stmt *loop);

/// The statement under any attributes and OpenMP directives.
const clang::Stmt *bare(const clang::Stmt *statement);

} // namespace wafer::scan

#endif
