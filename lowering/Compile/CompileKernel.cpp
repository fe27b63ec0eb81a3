// Checks a kernel, lowers it, and gathers its files.

#include "lowering/Compile/Shuttle.h"
#include "lowering/Numpy/NumpyReference.h"
#include "lowering/Print/Print.h"
#include "runtime/folder/HostScripts.h"

using namespace mlir;
using namespace wafer;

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

FailureOr<KernelFolder> wafer::compileKernel(ModuleOp module,
                                             const LoweringOptions &options) {
  if (!llvm::hasSingleElement(module.getOps<func::FuncOp>()))
    return emitError(module.getLoc(), "expected one kernel");
  func::FuncOp kernel = kernelOf(module);
  if (llvm::Error error = options.verify())
    return emitError(kernel.getLoc(), toString(std::move(error)));
  if (failed(verifyInterface(kernel)) || failed(verifySize(kernel)))
    return failure();

  FailureOr<Lowered> lowered = lowerToFit(module, options);
  if (failed(lowered))
    return failure();
  if (options.shuttle)
    addShuttle(*lowered);
  auto files = printFiles(*lowered->module->getOps<csl::LayoutOp>().begin(),
                          *sdkNamed(options.sdk));
  if (failed(files))
    return failure();
  for (Diagnostic &remark : lowered->remarks)
    module.getContext()->getDiagEngine().emit(std::move(remark));
  emitRemark(kernel.getLoc())
      << "a PE needs " << lowered->memory.bytes() << " of its "
      << Target::bytesPerPe << " bytes, with its code estimated from above";

  KernelFolder folder{std::move(*files)};
  folder.files["stencil.mlir"] = textOf(kernel);
  if (lowered->tiled)
    folder.files["tiles.mlir"] = textOf(*lowered->tiled);
  folder.files["reference.py"] = printNumpyReference(kernel);
  Manifest &manifest = lowered->manifest;
  manifest.signature = signatureOf(kernel);
  manifest.arch = options.arch;
  manifest.sdk = options.sdk;
  manifest.bytesPerPe = lowered->memory.bytes();
  addHostScripts(folder, manifest);
  return folder;
}
