// What an expression gives: a value known now, or where it will be at run time.

#ifndef WAFER_SIMULATOR_CSL_VALUE_H
#define WAFER_SIMULATOR_CSL_VALUE_H

#include "simulator/csl/Type.h"
#include "llvm/ADT/Hashing.h"
#include <memory>

namespace wafer::sim {

struct Value {
  enum Kind : uint8_t {
    Known,
    /// `bits` is the register.
    Register,
    /// An array, struct or range with some element that is not Known.
    Mixed,
    /// An array or struct; `bits` is the Operand that gives its address.
    InMemory,
  };

  const Type *type = nullptr;
  Kind kind = Known;
  /// As a register would hold it; the bits of a double for a comptime_float;
  /// a host pointer for a type, string, module or function.
  int64_t bits = 0;
  /// Shared until written. An array may keep one element for all.
  std::shared_ptr<std::vector<Value>> elements;

  static Value known(const Type *type, int64_t bits) {
    return {type, Known, bits};
  }
  static Value wrapping(const Type *type, const void *object) {
    return known(type, reinterpret_cast<intptr_t>(object));
  }
  static Value aggregate(const Type *type, std::vector<Value> elements);

  bool isKnown() const { return kind == Known; }
  bool is(TypeKind other) const { return type->is(other); }
  template <typename T>
  T *unwrap() const {
    return reinterpret_cast<T *>(bits);
  }
  /// Of a Known float.
  double real() const {
    return is(TypeKind::ComptimeFloat) ? std::bit_cast<double>(bits)
                                       : toDouble(type->scalar, bits);
  }

  const Value &operator[](size_t i) const {
    return (*elements)[elements->size() == 1 ? 0 : i];
  }
  bool ownsElements() const {
    return elements->size() == type->count() && elements.use_count() == 1;
  }
  /// For writing: first gives this value elements of its own.
  Value &mutableAt(size_t i);

  bool operator==(const Value &other) const;
};

llvm::hash_code hashValue(const Value &value);
/// As `@comptime_print` shows it.
std::string toString(const Value &value, Budget &budget);

} // namespace wafer::sim

#endif
