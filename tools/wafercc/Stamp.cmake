# Writes to OUTPUT a flag that links a digest of the files FRONTEND and LOWERING into a program.
file(SHA256 "${FRONTEND}" frontend)
file(SHA256 "${LOWERING}" lowering)
string(SHA256 digest "${frontend}${lowering}")
string(SUBSTRING "${digest}" 0 15 digest)
file(WRITE "${OUTPUT}" "-Wl,--defsym=wafer_plugin_digest=0x${digest}\n")
