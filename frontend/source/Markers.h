// Turns each annotation into a node of the AST that survives templates. The
// pragma becomes `switch ((void)"wafer stencil CLAUSES", 0) default:`, which
// draws no warning and steals no `else`, and the attribute an AnnotateAttr.

#ifndef WAFER_FRONTEND_SOURCE_MARKERS_H
#define WAFER_FRONTEND_SOURCE_MARKERS_H

#include "frontend/source/Clauses.h"
#include "clang/Lex/Preprocessor.h"

namespace wafer::frontend {

inline constexpr llvm::StringLiteral markerText = "wafer stencil";
inline constexpr llvm::StringLiteral misplacedMessage =
    "'wafer stencil' must stand before a 'for', 'while' or 'do' loop, or a "
    "block in braces";

void addPragmaHandlers(clang::Preprocessor &preprocessor, const Flags &flags);

/// False if the translation unit certainly has no marker.
bool mayHaveMarkers(const clang::Preprocessor &preprocessor);

} // namespace wafer::frontend

#endif
