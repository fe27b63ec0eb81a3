#include "simulator/csl/Storage.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace wafer::sim {

int64_t Storage::allocate(StringRef name, const Type &type, unsigned alignment,
                          bool isConst, Location location) {
  uint64_t address = llvm::alignTo(TileCode::kFirstAddress + code.image.size(),
                                   std::max({alignment, type.alignment, 2U}));
  uint64_t end = llvm::alignTo(address + std::max<uint64_t>(type.size, 1), 2);
  // Short of this, go on, so that the report can give the whole need.
  if (end >= kFirstComptime || code.objects.size() > kMemoryBytes)
    fail(location, "ran out of PE memory: '" + name + "' takes " +
                       Twine(type.size) + " bytes, and a PE has " +
                       Twine(kMemoryBytes));
  code.image.resize(end - TileCode::kFirstAddress);
  code.objectOfWord.resize((address - TileCode::kFirstAddress) / 2);
  code.objectOfWord.resize(code.image.size() / 2, code.objects.size());
  code.objects.push_back(
      {name.str(), uint32_t(address), uint32_t(type.size), isConst});
  return address;
}

int64_t Storage::allocateComptime(const Type &type, Location location) {
  size_t offset = comptimeBytes.size();
  if (offset + type.size > size_t(1) << 30)
    fail(location, "comptime variables take more than 1 GiB");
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
