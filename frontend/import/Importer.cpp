// The importer's passes, and the kernel that the last one leaves.

#include "frontend/import/Importer.h"

#include "frontend/source/Liveness.h"
#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace clang;

namespace wafer::frontend {

Importer::Importer(const Region &region, mlir::MLIRContext &context,
                   Sites &sites, bool inWindows)
    : region(region), ast(region.function->getASTContext()), sites(sites),
      inWindows(inWindows), scalars(&context), builder(scalars.builder) {
  scalars.location = sites.locationOf(region.annotation.getBegin(), {});
}

Importer::At::At(Importer &importer, const Stmt *node)
    : importer(importer), outer(importer.scalars.location) {
  // The library's insides mean nothing to the user, so its caller stands in.
  const SourceManager &sources = importer.ast.getSourceManager();
  SourceLocation begin = node->getBeginLoc();
  if (begin.isValid() &&
      (importer.calls.empty() ||
       !sources.isInSystemHeader(sources.getExpansionLoc(begin))))
    importer.scalars.location =
        importer.sites.locationOf(begin, importer.calls);
  if (++importer.nesting > deepestNesting)
    importer.fail("this code nests more than " + Twine(deepestNesting) +
                  " deep; split it into several statements");
  if (++importer.steps > importer.mostSteps)
    importer.fail("the annotated statement is too large once its calls are "
                  "inlined; annotate its parts instead");
}

Importer::At::~At() {
  importer.scalars.location = outer;
  --importer.nesting;
}

Importer::Scope::~Scope() {
  State &state = importer.state;
  for (LocalId local : llvm::drop_begin(importer.liveLocals, first))
    state.erase(state.lower_bound({Cell::Kind::Local, local, 0}),
                state.lower_bound({Cell::Kind::Local, local + 1, 0}));
  importer.liveLocals.resize(first);
}

Undefined Importer::fail(const Twine &message) {
  if (!stopped())
    refusal = Refusal{scalars.location, message.str()};
  return {};
}

Undefined Importer::failAsHostWork(const Twine &message) {
  if (!stopped())
    refusal = Refusal{scalars.location, message.str(), /*isHostWork=*/true};
  return {};
}

void Importer::assume(Scalar holds, const Twine &otherwise) {
  holds = scalars.test(Opcode::Or, scalars.negation(guard), holds);
  if (scalars.constantOf(holds) != 1 &&
      llvm::none_of(assumptions,
                    [&](const auto &made) { return made.holds == holds.host; }))
    assumptions.push_back({holds.host, otherwise.str()});
}

mlir::Block *Importer::newBlock() {
  return blocks.emplace_back(std::make_unique<mlir::Block>()).get();
}

unsigned Importer::contextFor(const void *node, unsigned iteration) {
  return contexts.try_emplace({{context, node}, iteration}, contexts.size() + 1)
      .first->second;
}

void Importer::importOnce(mlir::Block *entry) {
  scalars.startFunction(entry);
  state.clear();
  arrayBytes.clear();
  firstCaptures.clear();
  fixedElements.clear();
  assumptions.clear();
  readFirst.clear();
  stepsRemain.reset();
  window.reset();
  assigned.clear();
  frames.assign(1, Frame{region.function});
  guard = scalars.boolean(true);
  steps = accesses = 0;
  learned = restarts = false;
  refusal.reset();
  Scope scope(*this);
  executeRegion();
}

void Importer::collectOutputs(ImportedKernel &kernel,
                              SmallVectorImpl<mlir::Value> &results) {
  auto resultFor = [&](mlir::Value value, ScalarType type, StringRef name) {
    Scalar result = scalars.host({.kind = HostValue::Kind::Result,
                                  .type = type,
                                  .word = Word(results.size())});
    results.push_back(value);
    notes[result.host].name = name;
    return result;
  };
  auto onHost = [&](Scalar scalar, StringRef name) {
    return scalar.isInvariant() ? scalar
                                : resultFor(scalar.value, scalar.type, name);
  };
  if (stepsRemain)
    stepsRemain = onHost(*stepsRemain, "steps_remain");
  for (const auto &[cell, value] : state) {
    if (cell.kind != Cell::Kind::Host ||
        std::holds_alternative<Undefined>(value))
      continue;
    const HostCell &host = hostCells.at(cell);
    HostValue address = scalars.program[cell.object];
    if (value == host.initial ||
        (address.kind == HostValue::Kind::Root &&
         !(stepsRemain && readFirst.contains(cell)) &&
         isDeadAfter(region,
                     dyn_cast_or_null<VarDecl>(roots[address.word].variable),
                     readFirst.contains(cell))))
      continue;
    Scalar after;
    const auto *pointer = std::get_if<Address>(&value);
    if (const auto *number = std::get_if<Scalar>(&value)) {
      after = onHost(*number, host.name);
    } else if (pointer && !pointer->isLocal() && !pointer->function) {
      after = pointer->buffer
                  ? resultFor(pointer->buffer, ScalarType::I64, host.name)
                  : scalars.host(pointer->base);
      after = scalars.add(after, onHost(pointer->offset, host.name));
    } else {
      fail("'" + host.name +
           "' is left pointing at an object that lives only inside the "
           "annotated statement; declare it inside the statement too");
    }
    kernel.image.outputs.push_back({host.name.str(), host.load, after.host});
  }
}

/// A value computed on the host is named after the first variable in it.
std::string Importer::nameOfHostValue(HostId id, unsigned depth) {
  const HostValue &value = scalars.program[id];
  if (!notes[id].name.empty() || value.kind != HostValue::Kind::Compute ||
      depth == 0)
    return notes[id].name;
  for (HostId operand : value.operands)
    if (std::string name = nameOfHostValue(operand, depth - 1); !name.empty())
      return name;
  return "";
}

void Importer::buildFunction(ImportedKernel &kernel, mlir::Block &entry,
                             StringRef name) {
  mlir::Location location = scalars.location;
  SmallVector<mlir::Value> results;
  collectOutputs(kernel, results);
  mlir::func::ReturnOp::create(builder, location, results);
  for (const std::unique_ptr<mlir::Block> &block : blocks)
    if (block.get() != &entry)
      block->dropAllReferences();
  entry.walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>(
      [](mlir::Operation *op) {
        if (op->getNumRegions() == 0 && mlir::isOpTriviallyDead(op))
          op->erase();
      });

  kernel.module = mlir::ModuleOp::create(location);
  auto inModule = mlir::OpBuilder::atBlockEnd(kernel.module->getBody());
  auto function = mlir::func::FuncOp::create(inModule, location, name,
                                             builder.getFunctionType({}, {}));
  mlir::Block *body = function.addEntryBlock();
  body->getOperations().splice(body->end(), entry.getOperations());
  for (auto [argument, id] :
       llvm::zip(entry.getArguments(), scalars.arguments)) {
    if (argument.use_empty() && !(window && id == window->host))
      continue;
    argument.replaceAllUsesWith(
        body->addArgument(argument.getType(), argument.getLoc()));
    kernel.image.arguments.push_back(id);
  }
  function.setType(builder.getFunctionType(
      body->getArgumentTypes(), body->getTerminator()->getOperandTypes()));

  for (auto [position, id] : llvm::enumerate(kernel.image.arguments)) {
    std::string text = nameOfHostValue(id, /*depth=*/6);
    function.setArgAttr(position, imported::nameAttribute,
                        builder.getStringAttr(text.empty() ? "value" : text));
    if (window && id == window->host)
      function.setArgAttr(position, imported::windowAttribute,
                          builder.getUnitAttr());
    if (auto extent = extents.find(id); extent != extents.end())
      function.setArgAttr(position, imported::extentAttribute,
                          builder.getI64IntegerAttr(extent->second));
  }
  for (auto [id, value] : llvm::enumerate(scalars.program))
    if (value.kind == HostValue::Kind::Result)
      function.setResultAttr(value.word, imported::nameAttribute,
                             builder.getStringAttr(notes[id].name));
}

/// Copies the host values that the kernel needs, and renumbers them. The values
/// that are only `likely` come last, and their roots are not passed.
void Importer::keepUsedHostValues(ImportedKernel &kernel) {
  KernelImage &image = kernel.image;
  std::map<HostId, HostId> kept;
  std::vector<HostId> order;
  size_t copied = 0;
  auto keep = [&](HostId &id) {
    auto [position, isNew] = kept.try_emplace(id, order.size());
    if (isNew)
      order.push_back(id);
    id = position->second;
  };
  auto copyKept = [&](bool passesRoots) {
    for (; copied < order.size(); ++copied) {
      HostValue value = scalars.program[order[copied]];
      llvm::for_each(value.operands, keep);
      if (value.kind == HostValue::Kind::Root && passesRoots) {
        kernel.roots.push_back(roots[value.word]);
        value.word = image.roots++;
      }
      image.program.push_back(std::move(value));
      kernel.notes[copied] = notes[order[copied]];
    }
  };

  // The next launch finds the loop's start anew, so that must not have changed.
  if (stepsRemain &&
      llvm::none_of(image.outputs, [&](const KernelImage::Output &output) {
        return dependsOn(scalars.program, firstStep->host, output.before);
      }))
    keep(image.stepsRemain = stepsRemain->host);
  image.assumptions = assumptions;
  llvm::for_each(image.arguments, keep);
  for (KernelImage::Assumption &assumption : image.assumptions)
    keep(assumption.holds);
  for (KernelImage::Output &output : image.outputs) {
    keep(output.before);
    keep(output.after);
  }
  copyKept(/*passesRoots=*/true);
  for (size_t id = 0; id < order.size(); ++id) {
    if (std::optional<HostId> &likely = kernel.notes[id].likely)
      keep(*likely);
    copyKept(/*passesRoots=*/false);
  }
}

static bool hasSweep(mlir::ModuleOp module) {
  return module
      .walk([](mlir::memref::ViewOp access) {
        return access->getParentOfType<mlir::scf::ForOp>()
                   ? mlir::WalkResult::interrupt()
                   : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

/// A loop that was unrolled to fix its subscripts is a gather after all if no
/// sweep is left, or if it is as long as one.
std::optional<Refusal> Importer::findGather(const ImportedKernel &kernel) {
  if (!unrolledLoops.empty() && !region.isPart && !hasSweep(*kernel.module))
    return unrolledLoops.begin()->second;
  SmallVector<HostId> bounds;
  kernel.module.get().walk([&](mlir::scf::ForOp loop) {
    mlir::Value upper = loop.getUpperBound();
    if (auto choice = upper.getDefiningOp<mlir::arith::SelectOp>())
      upper = choice.getTrueValue();
    if (auto argument = dyn_cast<mlir::BlockArgument>(upper);
        argument && isa<mlir::func::FuncOp>(argument.getOwner()->getParentOp()))
      bounds.push_back(kernel.image.arguments[argument.getArgNumber()]);
  });
  for (auto [loop, test] : pointLoops) {
    SmallVector<HostId> sources(test != noHostValue, test);
    for (size_t i = 0; i < sources.size(); ++i) {
      HostId source = sources[i];
      if (scalars.program[source].kind == HostValue::Kind::Compute)
        llvm::append_range(sources, scalars.program[source].operands);
      else if (scalars.program[source].kind == HostValue::Kind::Load &&
               llvm::any_of(bounds, [&](HostId bound) {
                 return dependsOn(scalars.program, bound, source);
               }))
        return unrolledLoops.at(loop);
    }
  }
  return std::nullopt;
}

std::variant<ImportedKernel, Refusal> Importer::run(StringRef name) {
  ImportedKernel kernel;
  do {
    mlir::Block *entry = newBlock();
    size_t knownArrays = arrays.size();
    importOnce(entry);
    if (!stopped() && !learned)
      buildFunction(kernel, *entry, name);
    for (const std::unique_ptr<mlir::Block> &block : blocks)
      block->dropAllReferences();
    blocks.clear();
    // What was learned before a loop was unrolled may no longer be true.
    if (restarts) {
      arrays.clear();
      writtenArrays.clear();
    }
    // An element of a new array may have been taken for a cell that changes.
    if (restarts || arrays.size() != knownArrays) {
      loopChanges.clear();
      whileLoops.clear();
      changedByBody.clear();
    }
  } while (learned || restarts);

  if (refusal)
    return *refusal;
  if (std::optional<Refusal> gather = findGather(kernel))
    return *gather;
  keepUsedHostValues(kernel);
  kernel.image.name = name;
  kernel.closures = closures;
  kernel.everyStepCause = everyStepCause;
  return kernel;
}

} // namespace wafer::frontend
