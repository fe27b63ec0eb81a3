# Generates a dialect's declarations and definitions from its one .td file.
function(wafer_dialect folder name)
  wafer_tablegen(${folder}/${folder}.td
    ${folder}/Dialect.h.inc "-gen-dialect-decls -dialect=${name}"
    ${folder}/Dialect.cpp.inc "-gen-dialect-defs -dialect=${name}"
    ${folder}/Enums.h.inc "-gen-enum-decls"
    ${folder}/Enums.cpp.inc "-gen-enum-defs"
    ${folder}/Types.h.inc "-gen-typedef-decls -typedefs-dialect=${name}"
    ${folder}/Types.cpp.inc "-gen-typedef-defs -typedefs-dialect=${name}"
    ${folder}/Ops.h.inc "-gen-op-decls"
    ${folder}/Ops.cpp.inc "-gen-op-defs")
endfunction()

wafer_dialect(Stencil stencil)

wafer_lowering_sources(
  Registration.cpp
  Stencil/Dialect.cpp
  Stencil/Ops.cpp)
