// Turns MLIR into the text that a wafer or its host runs.

#include "dialects/Registration.h"
#include "lowering/Numpy/NumpyReference.h"
#include "lowering/Pipeline.h"
#include "lowering/Print/Print.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "tools/Help.h"
#include "tools/Version.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
using namespace wafer;
namespace cl = llvm::cl;

namespace {

struct Options {
  cl::opt<Sdk> sdk{"sdk", cl::desc("Whose CSL syntax to write"),
                   cl::init(Sdk::V2_10),
                   cl::values(clEnumValN(Sdk::V2_10, "2.10", ""),
                              clEnumValN(Sdk::V1_4, "1.4", ""))};
  cl::opt<std::string> folder{"folder",
                              cl::desc("Where --stencil-to-folder writes"),
                              cl::value_desc("directory")};
  cl::opt<std::string> lowering{"lowering",
                                cl::desc("Options as for --wafer-pipeline")};
};

} // namespace

static LogicalResult printCsl(ModuleOp module, Sdk sdk, raw_ostream &out) {
  for (Operation &op : module.getOps()) {
    auto program = dyn_cast<csl::ModuleOp>(op);
    auto layout = dyn_cast<csl::LayoutOp>(op);
    if (!program && !layout)
      return op.emitOpError("is no CSL module; run --wafer-pipeline first");
    out << "// ----- " << (layout ? "layout" : program.getSymName())
        << ".csl\n";
    if (failed(layout ? printLayout(layout, sdk, out)
                      : printProgram(program, sdk, out)))
      return failure();
  }
  return success();
}

static LogicalResult writeFolder(ModuleOp module, const Options &given) {
  auto fail = [&](llvm::Error error) -> LogicalResult {
    return emitError(module.getLoc(), toString(std::move(error)));
  };
  if (given.folder.empty())
    return fail(llvm::createStringError("say where to write with --folder"));
  PipelineOptions parsed;
  if (failed(parsed.parseFromString(given.lowering)))
    return failure();
  llvm::Expected<LoweringOptions> options = parsed.resolve();
  if (!options)
    return fail(options.takeError());
  options->sdk = given.sdk == Sdk::V1_4 ? "1.4" : "2.10";
  FailureOr<KernelFolder> folder = compileKernel(module, *options);
  if (failed(folder))
    return failure();
  llvm::Error error = folder->write(given.folder);
  return error ? fail(std::move(error)) : success();
}

static LogicalResult printNumpy(ModuleOp module, raw_ostream &out) {
  for (auto kernel : module.getOps<func::FuncOp>())
    out << printNumpyReference(kernel);
  return success();
}

int main(int argc, char **argv) {
  wafer::hideLlvmOptions();
  wafer::setVersionPrinter("wafer-translate");
  Options options;
  TranslateFromMLIRRegistration csl(
      "mlir-to-csl", "Print the csl dialect as CSL",
      [&](ModuleOp module, raw_ostream &out) {
        return printCsl(module, options.sdk, out);
      },
      registerDialects);
  TranslateFromMLIRRegistration folder(
      "stencil-to-folder", "Compile a kernel's stencil.mlir to a whole folder",
      [&](ModuleOp module, raw_ostream &) {
        return writeFolder(module, options);
      },
      registerDialects);
  TranslateFromMLIRRegistration numpy("stencil-to-numpy",
                                      "Print a kernel as NumPy", printNumpy,
                                      registerDialects);
  return failed(mlirTranslateMain(argc, argv, "wafercc's translator\n"));
}
