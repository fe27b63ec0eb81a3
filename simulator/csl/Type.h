// CSL's types. Equal types are one object.

#ifndef WAFER_SIMULATOR_CSL_TYPE_H
#define WAFER_SIMULATOR_CSL_TYPE_H

#include "simulator/Diagnostic.h"
#include "simulator/Scalar.h"
#include "simulator/csl/Budget.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace wafer::sim {

enum class TypeKind : uint8_t {
  Void,
  Bool,
  Integer,
  Float,
  ComptimeInt,
  ComptimeFloat,
  Type,
  String,
  Module,
  /// `anytype`.
  Any,
  /// SDK 1.4's `comptime_struct`.
  AnyStruct,
  Function,
  Range,
  Array,
  Struct,
  Pointer,
  Enum,
  // These wrap a small number.
  Direction,
  Color,
  InputQueue,
  OutputQueue,
  LocalTaskId,
  DataTaskId,
  ControlTaskId,
  MicrothreadId,
  // These are operands of DSD operations.
  Mem1d,
  Mem4d,
  FabricIn,
  FabricOut,
  Fifo,
  DsrDest,
  DsrSrc0,
  DsrSrc1,
};

struct Type {
  /// Of a struct, a function (its parameters) or an enum (`offset` is the
  /// value). A tuple's have no names.
  struct Field {
    StringRef name;
    const Type *type = nullptr;
    int64_t offset = 0;
  };

  TypeKind kind;
  std::string name;
  /// How a register holds a value that is no array or struct.
  ScalarType scalar = ScalarType::U16;
  /// In bytes.
  uint64_t size = 0;
  unsigned alignment = 2;
  /// No value of it exists at run time.
  bool isComptimeOnly = false;
  /// Of a pointer.
  bool isConst = false, isMany = false;
  bool isTask = false;
  /// Of an array, a pointer, a range or an enum; a function's result.
  const Type *element = nullptr;
  SmallVector<int64_t, 2> dimensions;
  std::vector<Field> fields;
  /// The Values that one of this type is made of, and how deep they nest.
  uint64_t parts = 1;
  unsigned depth = 0;

  bool is(TypeKind other) const { return kind == other; }
  bool isInteger() const {
    return is(TypeKind::Integer) || is(TypeKind::ComptimeInt);
  }
  bool isFloat() const {
    return is(TypeKind::Float) || is(TypeKind::ComptimeFloat);
  }
  bool isAggregate() const {
    return is(TypeKind::Array) || is(TypeKind::Struct);
  }
  bool isTuple() const {
    return is(TypeKind::Struct) && (fields.empty() || fields[0].name.empty());
  }
  bool isIdentifier() const {
    return kind >= TypeKind::Direction && kind <= TypeKind::MicrothreadId;
  }
  bool isDsr() const { return kind >= TypeKind::DsrDest; }

  /// The elements of an array, or the fields of a struct.
  size_t count() const;
  const Type *typeAt(size_t i) const {
    return is(TypeKind::Array) ? element : fields[i].type;
  }
  int64_t offsetAt(size_t i) const {
    return is(TypeKind::Array) ? i * element->size : fields[i].offset;
  }
  std::optional<size_t> findField(StringRef field) const;
};

class TypeTable {
public:
  explicit TypeTable(Budget &budget);

  const Type *get(TypeKind kind) const { return simple[unsigned(kind)]; }
  const Type *get(ScalarType type) const { return scalars[unsigned(type)]; }
  /// The type that CSL predefines under `name`, if any.
  const Type *findPredefined(StringRef name) const {
    return predefined.lookup(name);
  }

  const Type *array(const Type *element, ArrayRef<int64_t> dimensions);
  const Type *pointer(const Type *pointee, bool isConst, bool isMany = false);
  const Type *range(const Type *element);
  const Type *function(ArrayRef<Type::Field> parameters, const Type *result,
                       bool isTask);
  /// Named structs and enums differ by `origin`, where they were written.
  const Type *structure(ArrayRef<Type::Field> fields, Location origin = {});
  const Type *enumeration(const Type *underlying, ArrayRef<Type::Field> members,
                          Location origin);

private:
  const Type *intern(Type type, Location origin = {});

  Budget &budget;
  llvm::StringMap<Type> all;
  llvm::StringMap<const Type *> predefined;
  const Type *simple[unsigned(TypeKind::DsrSrc1) + 1] = {};
  const Type *scalars[unsigned(ScalarType::F32) + 1] = {};
};

} // namespace wafer::sim

#endif
