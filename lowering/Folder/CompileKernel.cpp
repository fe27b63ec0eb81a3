// Runs the pipeline until its result fits a PE, and gathers the kernel's files.

#include "lowering/Folder/Describe.h"
#include "lowering/Pipeline.h"
#include "lowering/Print/Print.h"
#include "lowering/Reference/NumpyReference.h"
#include "mlir/Pass/PassManager.h"
#include "runtime/folder/HostScripts.h"

using namespace mlir;
using namespace wafer;

/// Each plan leaves room for what the last one overran, so two nearly always
/// do.
static constexpr int mostPlans = 6;

static std::string textOf(Operation *op) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream, OpPrintingFlags().useLocalScope());
  return text + "\n";
}

static std::string signatureOf(func::FuncOp kernel) {
  OwningOpRef<func::FuncOp> bare = kernel.clone();
  for (unsigned argument = 0; argument < kernel.getNumArguments(); ++argument)
    bare->removeArgAttr(argument, suggestedAttribute);
  return digestOf(textOf(*bare)).substr(0, 8);
}

static LogicalResult verifyInterface(func::FuncOp kernel) {
  auto isWord = [](Type type) { return type.isF32() || type.isInteger(32); };
  auto isArgument = [&](Type type) {
    auto table = dyn_cast<MemRefType>(type);
    return isWord(type) || isa<stencil::FieldType>(type) ||
           (table && table.hasStaticShape() && table.getLayout().isIdentity() &&
            isWord(table.getElementType()));
  };
  if (!kernel.isExternal() &&
      llvm::all_of(kernel.getArgumentTypes(), isArgument) &&
      llvm::all_of(kernel.getResultTypes(), isWord))
    return success();
  return kernel.emitError("a kernel has a body, takes fields, static tables, "
                          "i32 and f32, and returns i32 and f32");
}

/// Refuses at once what no plan could fit, since planning it would take long.
static LogicalResult verifySize(func::FuncOp kernel) {
  constexpr size_t leastBytesPerRead = 16;
  constexpr size_t mostReads =
      (Target::bytesPerPe - Target::systemBytes) / leastBytesPerRead;
  size_t reads = collectOps<stencil::AccessOp>(kernel).size();
  if (reads <= mostReads)
    return success();
  return emitError(kernel.getLoc())
         << "the kernel's sweeps read " << reads
         << " cells in all, and a PE has room for the code of " << mostReads
         << " at most; split it among several pragmas";
}

namespace {
struct Lowered {
  OwningOpRef<ModuleOp> module;
  Manifest manifest;
  Grid grid;
  MemoryTable memory;
  /// The plan's explanation, held back until the plan proves to fit.
  std::vector<Diagnostic> remarks;
};
} // namespace

static FailureOr<Lowered> lower(ModuleOp source, const LoweringOptions &options,
                                Attempt attempt) {
  Lowered lowered{source.clone()};
  ScopedDiagnosticHandler holdRemarks(
      source.getContext(), [&](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() != DiagnosticSeverity::Remark)
          return failure();
        lowered.remarks.push_back(std::move(diagnostic));
        return success();
      });
  PassManager planning(source.getContext()), lowering(source.getContext());
  addPlanning(planning, options, attempt, /*explain=*/true);
  addLowering(lowering, options);

  if (failed(planning.run(*lowered.module)))
    return failure();
  auto kernel = *lowered.module->getOps<func::FuncOp>().begin();
  lowered.manifest = describeKernel(kernel);
  lowered.grid = *Grid::around(kernel);
  if (failed(lowering.run(*lowered.module)))
    return failure();
  auto program = *lowered.module->getOps<csl::ModuleOp>().begin();
  describeExports(lowered.manifest, program);
  lowered.memory = measureMemory(program);
  return lowered;
}

static FailureOr<Lowered> lowerToFit(ModuleOp source, Location loc,
                                     const LoweringOptions &options,
                                     Attempt attempt) {
  for (int plans = 1;; ++plans) {
    FailureOr<Lowered> lowered = lower(source, options, attempt);
    if (failed(lowered) || lowered->memory.fits())
      return lowered;
    if (plans == mostPlans)
      return lowered->memory.refuse(loc, lowered->grid,
                                    "allow more PEs, or split the kernel");
    // The last plan may have had room to spare by its own account.
    attempt.reserve = 2 * attempt.reserve + lowered->memory.bytes() -
                      Target::bytesPerPe + 256;
  }
}

/// If no orientation fits, the errors are those of the usual one.
static FailureOr<Lowered> lowerAnyWay(ModuleOp source, func::FuncOp kernel,
                                      const LoweringOptions &options) {
  bool hasFewAxes = llvm::any_of(kernel.getArgumentTypes(), [](Type type) {
    auto field = dyn_cast<stencil::FieldType>(type);
    return field && field.getRank() < 3;
  });
  if (hasFewAxes && !options.block) {
    ScopedDiagnosticHandler silence(source.getContext(), [](Diagnostic &) {});
    for (bool lastInside : {false, true})
      if (FailureOr<Lowered> lowered =
              lowerToFit(source, kernel.getLoc(), options, {0, lastInside});
          succeeded(lowered))
        return lowered;
  }
  return lowerToFit(source, kernel.getLoc(), options, {});
}

FailureOr<KernelFolder> wafer::compileKernel(ModuleOp module,
                                             const LoweringOptions &options) {
  if (!llvm::hasSingleElement(module.getOps<func::FuncOp>()))
    return emitError(module.getLoc(), "expected one kernel");
  auto kernel = *module.getOps<func::FuncOp>().begin();
  std::optional<Sdk> sdk = sdkNamed(options.sdk);
  if (!sdk)
    return emitError(kernel.getLoc())
           << "the SDK is 2.10 or 1.4, not '" << options.sdk << "'";
  if (!llvm::is_contained(exchangeNames, options.exchange))
    return emitError(kernel.getLoc())
           << "the exchange is one of "
           << llvm::join(ArrayRef(exchangeNames), ", ") << ", not '"
           << options.exchange << "'";
  if (failed(verifyInterface(kernel)) || failed(verifySize(kernel)))
    return failure();

  FailureOr<Lowered> lowered = lowerAnyWay(module, kernel, options);
  if (failed(lowered))
    return failure();
  auto files =
      printFiles(*lowered->module->getOps<csl::LayoutOp>().begin(), *sdk);
  if (failed(files))
    return failure();
  for (Diagnostic &remark : lowered->remarks)
    module.getContext()->getDiagEngine().emit(std::move(remark));

  KernelFolder folder{std::move(*files)};
  folder.files["stencil.mlir"] = textOf(kernel);
  folder.files["reference.py"] = printNumpyReference(kernel);
  Manifest &manifest = lowered->manifest;
  manifest.signature = signatureOf(kernel);
  manifest.arch = options.arch;
  manifest.sdk = options.sdk;
  manifest.bytesPerPe = lowered->memory.bytes();
  addHostScripts(folder, manifest);
  return folder;
}
