#include "frontend/host/Swaps.h"

#include "frontend/host/Surveyor.h"
#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

/// Evaluates a pointer of the kernel's host program, in the survey's state.
std::optional<Address> Surveyor::follow(const ImportedKernel &kernel,
                                        HostId id) {
  const HostValue &value = kernel.image.program[id];
  if (value.kind == HostValue::Kind::Root) {
    const ValueDecl *variable = kernel.roots[value.word].variable;
    return variable ? importer.variableAddress(variable)
                    : importer.thisAddress();
  }
  bool isMoved =
      value.kind == HostValue::Kind::Compute && value.opcode == Opcode::Add &&
      kernel.image.program[value.operands[1]].kind == HostValue::Kind::Constant;
  if (!isMoved && value.kind != HostValue::Kind::Load)
    return std::nullopt;
  std::optional<Address> address = follow(kernel, value.operands[0]);
  if (!address)
    return std::nullopt;
  if (isMoved)
    return importer.advance(*address,
                            kernel.image.program[value.operands[1]].word);
  Value loaded = importer.load(*address, importer.ast.VoidPtrTy);
  importer.refusal.reset();
  if (const auto *pointer = std::get_if<Address>(&loaded))
    return *pointer;
  return std::nullopt;
}

std::vector<std::pair<unsigned, unsigned>>
Surveyor::findSwaps(const ImportedKernel &kernel, const Region &part) {
  mlir::func::FuncOp function = kernel.function();
  // For each of two steps, the arguments that may have each address.
  std::multimap<HostId, unsigned> holders[2];
  run([&] {
    for (unsigned step : {0, 1}) {
      llvm::SaveAndRestore inStep(importer.context,
                                  importer.contextFor(part.loop, step));
      Importer::Scope scope(importer);
      for (const Stmt *statement : part.before)
        execute(statement);
      holders[step].clear();
      for (auto [position, id] : llvm::enumerate(kernel.image.arguments))
        if (isa<mlir::MemRefType>(function.getArgument(position).getType()))
          if (std::optional<Address> address = follow(kernel, id);
              address && address->offset.isInvariant())
            for (HostId base : address->possibleBases())
              holders[step].emplace(
                  scalars.add(scalars.host(base), address->offset).host,
                  position);
      if (step == 1)
        return;
      for (const Stmt *statement : part.statements)
        execute(statement);
      for (const Stmt *statement : part.after)
        execute(statement);
      if (const auto *loop = dyn_cast<ForStmt>(part.loop))
        execute(loop->getInc());
    }
  });
  std::vector<std::pair<unsigned, unsigned>> swaps;
  for (auto [address, later] : holders[1])
    for (auto [same, earlier] :
         llvm::make_range(holders[0].equal_range(address)))
      if (later != earlier)
        swaps.emplace_back(later, earlier);
  return swaps;
}

/// The host sorts the arguments at `positions` by exchanges, and the kernel
/// undoes those that took place.
static void sortArguments(ImportedKernel &kernel,
                          ArrayRef<unsigned> positions) {
  mlir::func::FuncOp function = kernel.function();
  KernelImage &image = kernel.image;
  // WAFER_VERIFY keeps nothing, and its messages must name the right array.
  HostId sorts = kernel.append({HostValue::Kind::RunsAhead, ScalarType::I1});
  mlir::Location location = function.getLoc();
  mlir::OpBuilder builder(function.getContext());

  // A pointer that this step does not use may be the field that another does.
  HostId always = kernel.append({.type = ScalarType::I1, .word = 1});
  for (unsigned position : positions)
    for (HostId id = image.arguments[position];
         !image.program[id].operands.empty();
         id = image.program[id].operands[0])
      if (HostValue &value = image.program[id];
          value.kind == HostValue::Kind::Load)
        value.operands = {value.operands[0], always};

  for (size_t sorted = 1; sorted < positions.size(); ++sorted)
    for (size_t i = sorted; i > 0; --i) {
      unsigned low = positions[i - 1], high = positions[i];
      HostId a = image.arguments[low], b = image.arguments[high];
      HostId swaps = kernel.apply(
          Opcode::And, ScalarType::I1,
          {sorts, kernel.apply(Opcode::LessUnsigned, ScalarType::I1, {b, a})});
      image.arguments[low] =
          kernel.apply(Opcode::Select, ScalarType::I64, {swaps, b, a});
      image.arguments[high] =
          kernel.apply(Opcode::Select, ScalarType::I64, {swaps, a, b});
      mlir::Value count = kernel.appendArgument(
          kernel.apply(Opcode::ZeroExtend, ScalarType::I64, {swaps}),
          "swapped");

      // A loop, since Raise would specialise the kernel on a condition.
      builder.setInsertionPointToStart(&function.front());
      mlir::Value zero =
          imported::createConstant(builder, location, ScalarType::I64, 0);
      mlir::Value one =
          imported::createConstant(builder, location, ScalarType::I64, 1);
      mlir::Value pair[] = {function.getArgument(low),
                            function.getArgument(high)};
      auto loop = mlir::scf::ForOp::create(
          builder, location, zero, count, one, pair,
          [](mlir::OpBuilder &inside, mlir::Location at, mlir::Value,
             mlir::ValueRange carried) {
            mlir::scf::YieldOp::create(
                inside, at, mlir::ValueRange{carried[1], carried[0]});
          });
      SmallVector<mlir::Attribute> names;
      for (unsigned position : {low, high})
        names.push_back(function.getArgAttr(position, imported::nameAttribute));
      loop->setAttr(imported::carriedAttribute, builder.getArrayAttr(names));
      loop->setAttr(imported::counterAttribute, builder.getStringAttr("swap"));
      for (auto [argument, result] : llvm::zip(pair, loop.getResults()))
        argument.replaceAllUsesExcept(result, loop);
    }
}

SwapGroups findSwaps(const ImportedKernel &kernel, const Region &part,
                     Sites &sites) {
  constexpr size_t largestGroup = 6;
  // A declared array is always where it is.
  auto mayMove = [&](mlir::BlockArgument argument) {
    return isa<mlir::MemRefType>(argument.getType()) &&
           dependsOn(
               kernel.image.program,
               kernel.image.arguments[argument.getArgNumber()], [&](HostId id) {
                 return kernel.image.program[id].kind == HostValue::Kind::Load;
               });
  };
  if (!part.loop || llvm::none_of(kernel.function().getArguments(), mayMove))
    return {};
  llvm::IntEqClasses classes(kernel.image.arguments.size());
  for (auto [later, earlier] : Surveyor(part, part.statements.front(),
                                        *kernel.function().getContext(), sites)
                                   .findSwaps(kernel, part))
    classes.join(later, earlier);
  std::map<unsigned, SmallVector<unsigned>> groups;
  for (unsigned position = 0; position < kernel.image.arguments.size();
       ++position)
    groups[classes.findLeader(position)].push_back(position);
  std::erase_if(groups, [](const auto &group) {
    return group.second.size() == 1 || group.second.size() > largestGroup;
  });
  auto positions = llvm::make_second_range(groups);
  return {positions.begin(), positions.end()};
}

bool hostReadsThrough(const ImportedKernel &kernel, const SwapGroups &groups) {
  const KernelImage &image = kernel.image;
  std::set<HostId> pointers;
  for (ArrayRef<unsigned> positions : groups)
    for (unsigned position : positions)
      pointers.insert(image.arguments[position]);
  return llvm::any_of(image.program, [&](const HostValue &value) {
    return value.kind == HostValue::Kind::Load &&
           value.type != ScalarType::I64 &&
           dependsOn(image.program, value.operands[0],
                     [&](HostId id) { return pointers.contains(id); });
  });
}

void absorbSwaps(ImportedKernel &kernel, const SwapGroups &groups) {
  for (ArrayRef<unsigned> positions : groups)
    sortArguments(kernel, positions);
}

} // namespace wafer::frontend
