// Runs our passes, and the upstream passes that work with them, on MLIR text.

#include "dialects/Registration.h"
#include "lowering/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "tools/Version.h"

int main(int argc, char **argv) {
  wafer::setVersionPrinter("wafer-opt");
  wafer::registerPasses();
  mlir::registerTransformsPasses();
  mlir::registerSCFPasses();
  mlir::bufferization::registerBufferizationPasses();
  mlir::DialectRegistry registry;
  wafer::registerDialects(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "wafercc's pass driver\n", registry));
}
