// The csl dialect as CSL text. Printing only reads the IR, and fails with an
// error on what CSL cannot say.

#ifndef WAFER_LOWERING_PRINT_PRINT_H
#define WAFER_LOWERING_PRINT_PRINT_H

#include "dialects/Csl/Csl.h"
#include <map>

namespace wafer {

/// Whose syntax to write.
enum class Sdk { V2_10, V1_4 };

std::optional<Sdk> sdkNamed(llvm::StringRef version);

mlir::LogicalResult printProgram(csl::ModuleOp module, Sdk sdk,
                                 llvm::raw_ostream &out);
mlir::LogicalResult printLayout(csl::LayoutOp layout, Sdk sdk,
                                llvm::raw_ostream &out);

/// Text by file name: the layout, its program, and those of our libraries that
/// they import.
mlir::FailureOr<std::map<std::string, std::string>>
printFiles(csl::LayoutOp layout, Sdk sdk);

} // namespace wafer

#endif
