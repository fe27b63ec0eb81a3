#include "simulator/csl/Storage.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace wafer::sim {

static uint64_t endOf(const Allocation &allocation) {
  return llvm::alignTo(
      allocation.address + std::max<uint64_t>(allocation.size, 1), 2);
}

int64_t Storage::allocate(StringRef name, const Type &type, unsigned alignment,
                          bool isConst, Location location, uint64_t rank) {
  Allocation allocation{0, type.size, std::max({alignment, type.alignment, 2U}),
                        rank};
  allocation.address = llvm::alignTo(
      TileCode::kFirstAddress + code.image.size(), allocation.alignment);
  if (size_t index = allocations.size(); !plan.empty()) {
    if (index >= plan.size() || plan[index].size != type.size)
      fail(location, "which variables exist depends on their addresses");
    allocation.address = plan[index].address;
  }
  // Short of this, go on, so that the report can give the whole need.
  if (endOf(allocation) >= kFirstComptime || code.objects.size() > kMemoryBytes)
    fail(location, "ran out of PE memory: '" + name + "' takes " +
                       Twine(type.size) + " bytes, and a PE has " +
                       Twine(kMemoryBytes));

  size_t first = allocation.address - TileCode::kFirstAddress;
  size_t end = endOf(allocation) - TileCode::kFirstAddress;
  code.image.resize(std::max(code.image.size(), end));
  code.objectOfWord.resize(code.image.size() / 2);
  std::fill_n(&code.objectOfWord[first / 2], (end - first) / 2,
              code.objects.size());
  code.objects.push_back(
      {name.str(), uint32_t(allocation.address), uint32_t(type.size), isConst});
  return allocations.emplace_back(allocation).address;
}

std::vector<Allocation> Storage::link() const {
  std::vector<Allocation> linked = allocations;
  std::vector<std::tuple<bool, uint64_t, Allocation *>> order;
  for (Allocation &each : linked) {
    ArrayRef bytes =
        ArrayRef(code.image)
            .slice(each.address - TileCode::kFirstAddress, each.size);
    order.emplace_back(llvm::none_of(bytes, std::identity()), each.rank, &each);
  }
  llvm::sort(order);
  uint64_t next = TileCode::kFirstAddress;
  for (auto [isZero, rank, each] : order) {
    each->address = llvm::alignTo(next, each->alignment);
    next = endOf(*each);
  }
  return linked;
}

int64_t Storage::allocateComptime(const Type &type, Location location) {
  size_t offset = comptimeBytes.size();
  if (offset + type.size > size_t(1) << 28)
    fail(location, "comptime variables take more than 256 MiB");
  comptimeBytes.resize(offset + type.size);
  return kFirstComptime + offset;
}

bool Storage::isReadable(int64_t address, uint64_t size) const {
  if (isComptime(address))
    return address - kFirstComptime + size <= comptimeBytes.size();
  const Object &object = code.objects[code.objectAt(address)];
  return object.isConst && address + size <= object.address + object.size;
}

uint8_t *Storage::at(int64_t address) {
  return isComptime(address)
             ? comptimeBytes.data() + (address - kFirstComptime)
             : code.image.data() + (address - TileCode::kFirstAddress);
}

void Storage::write(int64_t address, const Value &value, Location location) {
  budget.spend(1);
  const Type &type = *value.type;
  if (type.is(TypeKind::Pointer) && isComptime(value.bits))
    fail(location, "a pointer to a comptime variable cannot be stored");
  if (!type.isAggregate())
    return storeScalar(type.scalar, at(address), value.bits);
  for (size_t i = 0, count = type.count(); i < count; ++i)
    write(address + type.offsetAt(i), value[i], location);
}

Value Storage::read(int64_t address, const Type *type) {
  if (!type->isAggregate())
    return Value::known(type, loadScalar(type->scalar, at(address)));
  budget.spendOnParts(type->count());
  std::vector<Value> elements;
  for (size_t i = 0, count = type->count(); i < count; ++i)
    elements.push_back(read(address + type->offsetAt(i), type->typeAt(i)));
  return Value::aggregate(type, std::move(elements));
}

void Storage::checkFits(Location location) const {
  if (code.bytes() <= kMemoryBytes)
    return;
  std::vector<Object> largest(code.objects.begin() + 1, code.objects.end());
  llvm::sort(largest, [](const Object &a, const Object &b) {
    return std::tie(b.size, a.address) < std::tie(a.size, b.address);
  });
  std::string list;
  for (const Object &object : ArrayRef(largest).take_front(8))
    list += ("\n  " + object.name + ": " + Twine(object.size) + " bytes").str();
  fail(location, "ran out of PE memory: " + Twine(code.image.size()) +
                     " bytes of data and an estimated " +
                     Twine(CodeSize::kRuntime + code.codeBytes) +
                     " of code make " + Twine(code.bytes()) +
                     ", and a PE has " + Twine(kMemoryBytes) + list);
}

} // namespace wafer::sim
