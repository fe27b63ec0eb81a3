// The csl_stencil dialect's registration and attributes.

#include "dialects/CslStencil/CslStencil.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace wafer::csl_stencil;

#include "dialects/CslStencil/Dialect.cpp.inc"
#include "dialects/CslStencil/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/CslStencil/Attributes.cpp.inc"

void CslStencilDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialects/CslStencil/Attributes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/CslStencil/Ops.cpp.inc"
      >();
}

LogicalResult GridAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                               ArrayRef<int64_t> origin,
                               ArrayRef<int64_t> block, ArrayRef<int64_t> pes,
                               int64_t fold, ArrayRef<int64_t> ghost,
                               ArrayRef<int64_t> radii, bool wraps) {
  if (origin.size() != 2 || block.size() != 2 || pes.size() != 2)
    return emitError() << "a grid has two axes";
  if (std::min({block[0], block[1], pes[0], pes[1]}) < 1)
    return emitError() << "blocks and PE counts are positive";
  if (fold != 0 && (fold < 0 || pes[1] != 1 || pes[0] % fold != 0))
    return emitError() << "only one row of PEs folds, into whole rows";
  for (ArrayRef<int64_t> sides : {ghost, radii})
    if (!sides.empty() && (sides.size() != 4 || *llvm::min_element(sides) < 0))
      return emitError()
             << "ghost cells and radii have four sides, none negative";
  if (!radii.empty() && (block[0] != 1 || block[1] != 1 || fold != 0))
    return emitError() << "only columns on an unfolded grid have radii";
  if (wraps && !radii.empty() && *llvm::max_element(radii) > 1)
    return emitError() << "a link that multicasts cannot wrap";
  return success();
}

LogicalResult HaloAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                               Layout layout, ArrayRef<int64_t> reach,
                               bool corners, ArrayRef<int64_t> slab) {
  if (reach.size() != 4 || *llvm::min_element(reach) < 0 ||
      *llvm::max_element(reach) == 0)
    return emitError()
           << "a halo has four reaches, none negative and not all 0";
  if (corners && layout != Layout::Tile && layout != Layout::Ghost)
    return emitError() << "only a tile has corners";
  if (slab.size() != (layout == Layout::Relay ? 4 : 0))
    return emitError() << "a relay, and only a relay, has a slab of 4 bounds";
  return success();
}
