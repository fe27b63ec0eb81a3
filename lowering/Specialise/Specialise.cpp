#include "lowering/Specialise/Specialise.h"

#include "dialects/Registration.h"
#include "dialects/Stencil/Stencil.h"
#include "lowering/Pipeline.h"
#include "lowering/Raise/Raise.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "runtime/image/Archive.h"
#include "runtime/image/Specialisation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace wafer {

std::unique_ptr<MLIRContext> makeKernelContext() {
  DialectRegistry registry;
  registerDialects(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  context
      ->loadDialect<arith::ArithDialect, func::FuncDialect, math::MathDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  return context;
}

static LoweringOptions::Extent parseExtent(StringRef text) {
  LoweringOptions::Extent extent;
  auto [x, y] = text.split('x');
  llvm::to_integer(x, extent.x, 10);
  llvm::to_integer(y, extent.y, 10);
  return extent;
}

/// Lets minima and maxima use the vector instructions.
static void assumeNoNaNs(ModuleOp module) {
  module.walk([](Operation *op) {
    if (isa<arith::MinNumFOp, arith::MaxNumFOp>(op))
      op->setAttr("fastmath",
                  arith::FastMathFlagsAttr::get(op->getContext(),
                                                arith::FastMathFlags::nnan));
    else if (auto reduce = dyn_cast<stencil::ReduceOp>(op))
      reduce.setNoNans(true);
  });
}

LoweringOptions
loweringOptionsOf(const std::map<std::string, std::string> &options) {
  LoweringOptions lowering;
  for (const auto &[name, value] : options) {
    if (name == "arch")
      lowering.arch = value;
    else if (name == "sdk")
      lowering.sdk = value;
    else if (name == "fabric")
      lowering.fabric = parseExtent(value);
    else if (name == "block")
      lowering.block = parseExtent(value);
    else if (name == "exchange")
      lowering.exchange = value;
    else if (name == "disable")
      for (StringRef optimisation : llvm::split(value, ','))
        lowering.disabled.push_back(optimisation.str());
    else if (name == "whole-wafer")
      lowering.wholeWafer = true;
    else if (name == "shuttle")
      lowering.shuttle = true;
  }
  return lowering;
}

FailureOr<KernelFolder>
compileRaised(ModuleOp module,
              const std::map<std::string, std::string> &options) {
  if (options.contains("finite-math"))
    assumeNoNaNs(module);
  if (options.contains("reciprocal-math"))
    module.walk([](arith::DivFOp division) {
      division.setFastmath(arith::FastMathFlags::arcp);
    });
  if (failed(verify(module)))
    return failure();
  return compileKernel(module, loweringOptionsOf(options));
}

static std::string describe(const Diagnostic &diagnostic) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
    out << place.getFilename().getValue() << ':' << place.getLine() << ": ";
  out << diagnostic;
  for (const Diagnostic &note : diagnostic.getNotes())
    out << "\n  "
        << (note.getLocation() == diagnostic.getLocation() ? note.str()
                                                           : describe(note));
  return text;
}

static Specialisation specialise(const SpecialisationRequest &request) {
  Specialisation answer;
  std::unique_ptr<MLIRContext> context = makeKernelContext();
  ScopedDiagnosticHandler handler(context.get(), [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error &&
        answer.refusal.empty())
      answer.refusal = describe(diagnostic);
  });
  auto module = parseSourceString<ModuleOp>(request.bytecode, context.get());
  if (!module)
    return answer;
  auto result =
      raiseKernel(*module->getOps<func::FuncOp>().begin(), request.arguments);
  if (const auto *failure = std::get_if<RaiseFailure>(&result)) {
    failure->emit();
    return answer;
  }
  RaisedKernel &kernel = std::get<RaisedKernel>(result);
  if (!kernel.module)
    return answer;
  // Sizes that only move the arrays give the same IR, and so the same CSL.
  std::string text = ArchiveWriter::write(request.options);
  llvm::raw_string_ostream out(text);
  kernel.module->print(out);
  answer.digest = digestOf(text);
  answer.binding = std::move(kernel.binding);
  if (llvm::is_contained(request.knownDigests, answer.digest))
    return answer;
  FailureOr<KernelFolder> folder =
      compileRaised(*kernel.module, request.options);
  if (succeeded(folder)) {
    answer.files = std::move(folder->files);
    return answer;
  }
  if (answer.refusal.empty())
    answer.refusal = "the compiler failed on this kernel, which is a bug";
  return answer;
}

} // namespace wafer

int wafer_specialise(int version, const char *request, size_t size,
                     void (*receive)(void *, const char *, size_t),
                     void *context) {
  using namespace wafer;
  if (version != SpecialisationRequest::version)
    return 0;
  std::string answer = ArchiveWriter::write(
      specialise(ArchiveReader::read<SpecialisationRequest>({request, size})));
  receive(context, answer.data(), answer.size());
  return 1;
}
