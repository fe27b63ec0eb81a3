# Generates a dialect's declarations and definitions from its one .td file.
function(wafer_dialect folder name)
  wafer_tablegen(${folder}/${folder}.td
    ${folder}/Dialect.h.inc "-gen-dialect-decls -dialect=${name}"
    ${folder}/Dialect.cpp.inc "-gen-dialect-defs -dialect=${name}"
    ${folder}/Enums.h.inc "-gen-enum-decls"
    ${folder}/Enums.cpp.inc "-gen-enum-defs"
    ${folder}/Attributes.h.inc "-gen-attrdef-decls -attrdefs-dialect=${name}"
    ${folder}/Attributes.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=${name}"
    ${folder}/Types.h.inc "-gen-typedef-decls -typedefs-dialect=${name}"
    ${folder}/Types.cpp.inc "-gen-typedef-defs -typedefs-dialect=${name}"
    ${folder}/Ops.h.inc "-gen-op-decls"
    ${folder}/Ops.cpp.inc "-gen-op-defs")
endfunction()

wafer_dialect(Stencil stencil)
wafer_dialect(CslStencil csl_stencil)
wafer_dialect(Csl csl)

wafer_lowering_sources(
  Registration.cpp
  Csl/Dialect.cpp
  CslStencil/Bufferization.cpp
  CslStencil/Dialect.cpp
  CslStencil/Ops.cpp
  CslStencil/TiledLoop.cpp
  Stencil/Dialect.cpp
  Stencil/Ops.cpp)
