// Runs our passes, and the upstream passes that work with them, on MLIR text.

#include "dialects/Registration.h"
#include "lowering/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "tools/Help.h"
#include "tools/Version.h"

static constexpr llvm::StringLiteral overview = R"(wafercc's pass driver.

  wafer-opt stencil.mlir --wafer-pipeline                   lower a kernel to csl
  wafer-opt stencil.mlir --wafer-pipeline=until=tensorize   stop at a stage

The manual's dialects.md has the stages. The other options are mlir-opt's.
)";

int main(int argc, char **argv) {
  wafer::hideLlvmOptions();
  wafer::setVersionPrinter("wafer-opt");
  wafer::registerPasses();
  mlir::registerTransformsPasses();
  mlir::registerSCFPasses();
  mlir::bufferization::registerBufferizationPasses();
  mlir::DialectRegistry registry;
  wafer::registerDialects(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, overview, registry));
}
