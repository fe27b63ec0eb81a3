# The reference of ops and passes, generated from their definitions into docs/ of the build.

set(reference_pages)
function(wafer_reference_page name source)
  set(output "${PROJECT_BINARY_DIR}/docs/${name}.md")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen" ${ARGN}
            -I "${PROJECT_SOURCE_DIR}" -I "${LLVM_INCLUDE_DIR}"
            "${PROJECT_SOURCE_DIR}/${source}" -o "${output}" -d "${output}.d"
    DEPENDS "${PROJECT_SOURCE_DIR}/${source}"
    DEPFILE "${output}.d"
    COMMENT "Generating docs/${name}.md"
    VERBATIM)
  set(reference_pages ${reference_pages} "${output}" PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/docs")
wafer_reference_page(stencil-dialect dialects/Stencil/Stencil.td
  -gen-dialect-doc -dialect=stencil)
wafer_reference_page(csl-stencil-dialect dialects/CslStencil/CslStencil.td
  -gen-dialect-doc -dialect=csl_stencil)
wafer_reference_page(csl-dialect dialects/Csl/Csl.td -gen-dialect-doc -dialect=csl)
wafer_reference_page(passes lowering/Passes.td -gen-pass-doc)
add_custom_target(wafer-reference ALL DEPENDS ${reference_pages})
