// What the stand-in cslc writes in place of ELF files: program.json, with the
// arguments and sources from which the program is compiled again when loaded.

#ifndef WAFER_SIMULATOR_SDK_ARTIFACT_H
#define WAFER_SIMULATOR_SDK_ARTIFACT_H

#include "simulator/Program.h"

namespace wafer::sim {

/// Writes program.json, and out.json as cslc does, to the output directory.
llvm::Error writeArtifact(llvm::ArrayRef<std::string> arguments,
                          const CompileOptions &options,
                          const Program &program);

llvm::Expected<std::shared_ptr<const Program>>
readArtifact(llvm::StringRef directory);

} // namespace wafer::sim

#endif
