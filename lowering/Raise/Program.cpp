#include "lowering/Raise/Program.h"

#include "lowering/Raise/ImportedForm.h"

namespace wafer::raising {

static llvm::ArrayRef<const Term *> alternativesOf(const Term *pointer) {
  if (pointer->is(Opcode::Select))
    return llvm::ArrayRef(pointer->operands).drop_front();
  return pointer->sources;
}

std::set<unsigned> argumentsOf(const Term *pointer) {
  llvm::SetVector<const Term *> all;
  all.insert(pointer);
  std::set<unsigned> arguments;
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i]->kind == Term::Kind::Argument)
      arguments.insert(all[i]->word);
    all.insert_range(alternativesOf(all[i]));
  }
  return arguments;
}

bool mayAlias(const Term *first, const Term *second) {
  llvm::SetVector<std::pair<const Term *, const Term *>> pairs;
  pairs.insert({first, second});
  for (size_t i = 0; i < pairs.size(); ++i) {
    auto [a, b] = pairs[i];
    if (a == b)
      return true;
    bool areInStep =
        a->is(Opcode::Select)
            ? b->is(Opcode::Select) && a->operands[0] == b->operands[0]
            : a->group != 0 && a->group == b->group;
    if (areInStep) {
      for (auto [x, y] : llvm::zip(alternativesOf(a), alternativesOf(b)))
        pairs.insert({x, y});
      continue;
    }
    // The older one stands still while the newer one is chosen.
    if (a->id < b->id)
      std::swap(a, b);
    for (const Term *alternative : alternativesOf(a))
      pairs.insert({alternative, b});
  }
  return false;
}

const Slice *Program::sliceOf(unsigned argument) const {
  unsigned count = mlir::func::FuncOp(function).getNumArguments();
  return argument < count ? nullptr : &slices[argument - count];
}

llvm::StringRef Program::argumentName(unsigned argument) const {
  if (const Slice *slice = sliceOf(argument))
    argument = slice->argument;
  auto name = mlir::func::FuncOp(function).getArgAttrOfType<mlir::StringAttr>(
      argument, imported::nameAttribute);
  return name ? name.getValue() : "value";
}

std::optional<int64_t> Program::extentOf(unsigned argument) const {
  if (sliceOf(argument))
    return std::nullopt;
  auto extent =
      mlir::func::FuncOp(function).getArgAttrOfType<mlir::IntegerAttr>(
          argument, imported::extentAttribute);
  return extent ? std::optional(extent.getInt()) : std::nullopt;
}

std::optional<int64_t> Program::declaredBytes(const Access &access) const {
  std::set<unsigned> arguments = argumentsOf(access.pointer);
  if (arguments.size() != 1 || access.offsets.size() != 1)
    return std::nullopt;
  return extentOf(*arguments.begin());
}

std::string Program::quote(const Term *pointer) const {
  while (pointer->kind == Term::Kind::Row)
    pointer = pointer->operands[0];
  llvm::StringRef name = pointer->name;
  if (std::set<unsigned> arguments = argumentsOf(pointer);
      name.empty() && !arguments.empty())
    name = argumentName(*arguments.begin());
  return ("'" + name + "'").str();
}

} // namespace wafer::raising
