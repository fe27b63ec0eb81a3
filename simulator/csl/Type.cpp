#include "simulator/csl/Type.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace wafer::sim {

constexpr unsigned kDeepestAggregate = 256;
/// More than any Budget allows, and far from overflow.
constexpr uint64_t kMostParts = uint64_t(1) << 40;

size_t Type::count() const {
  if (!is(TypeKind::Array))
    return fields.size();
  size_t product = 1;
  for (int64_t dimension : dimensions)
    product *= dimension;
  return product;
}

std::optional<size_t> Type::findField(StringRef field) const {
  for (size_t i = 0; i < fields.size(); ++i)
    if (fields[i].name == field)
      return i;
  return std::nullopt;
}

TypeTable::TypeTable(Budget &budget) : budget(budget) {
  for (auto [index, name] : llvm::enumerate(kScalarNames)) {
    auto scalar = ScalarType(index);
    TypeKind kind = scalar == ScalarType::Bool ? TypeKind::Bool
                    : isFloat(scalar)          ? TypeKind::Float
                                               : TypeKind::Integer;
    predefined[name] = scalars[index] =
        intern({kind, name, scalar, bytesOf(scalar), bytesOf(scalar)});
  }
  simple[unsigned(TypeKind::Bool)] = get(ScalarType::Bool);

  // A size of 0 marks a type that exists only at comptime.
  struct Simple {
    TypeKind kind;
    const char *name;
    unsigned size;
  };
  using enum TypeKind;
  constexpr Simple kSimple[] = {{Void, "void", 0},
                                {ComptimeInt, "comptime_int", 0},
                                {ComptimeFloat, "comptime_float", 0},
                                {Type, "type", 0},
                                {String, "comptime_string", 0},
                                {Module, "imported_module", 0},
                                {Any, "anytype", 0},
                                {AnyStruct, "comptime_struct", 0},
                                {Direction, "direction", 2},
                                {Color, "color", 2},
                                {InputQueue, "input_queue", 0},
                                {OutputQueue, "output_queue", 0},
                                {LocalTaskId, "local_task_id", 2},
                                {DataTaskId, "data_task_id", 2},
                                {ControlTaskId, "control_task_id", 2},
                                {MicrothreadId, "ut_id", 2},
                                {Mem1d, "mem1d_dsd", 8},
                                {Mem4d, "mem4d_dsd", 24},
                                {FabricIn, "fabin_dsd", 8},
                                {FabricOut, "fabout_dsd", 8},
                                {Fifo, "fifo_dsd", 0},
                                {DsrDest, "dsr_dest", 0},
                                {DsrSrc0, "dsr_src0", 0},
                                {DsrSrc1, "dsr_src1", 0}};
  for (auto [kind, name, size] : kSimple)
    predefined[name] = simple[unsigned(kind)] =
        intern({.kind = kind,
                .name = name,
                .scalar = size == 2 ? ScalarType::U16 : ScalarType::I64,
                .size = size,
                .isComptimeOnly = size == 0});
}

const Type *TypeTable::intern(Type type, Location origin) {
  // The parts go in by address, since two named structs may print alike.
  std::string key = type.name + llvm::utohexstr(uintptr_t(type.element));
  for (const Type::Field &field : type.fields)
    key += ":" + llvm::utohexstr(uintptr_t(field.type)) + "=" +
           llvm::itostr(field.offset);
  if (origin.file)
    key += origin.str();
  if (type.depth > kDeepestAggregate)
    budget.refuse("arrays and structs are nested over " +
                  Twine(kDeepestAggregate) + " deep");
  type.parts = std::min(type.parts, kMostParts);
  budget.spendOnBytes(sizeof(Type) + 4 * key.size());
  return &all.try_emplace(key, std::move(type)).first->second;
}

const Type *TypeTable::array(const Type *element,
                             ArrayRef<int64_t> dimensions) {
  Type type{TypeKind::Array};
  type.name = "[" + llvm::join(llvm::map_range(dimensions, llvm::itostr), ",") +
              "]" + element->name;
  type.element = element;
  type.dimensions.assign(dimensions);
  type.size = type.count() * element->size;
  type.alignment = element->alignment;
  type.parts += type.count() * element->parts;
  type.depth = element->depth + 1;
  type.isComptimeOnly = element->isComptimeOnly;
  return intern(std::move(type));
}

const Type *TypeTable::pointer(const Type *pointee, bool isConst, bool isMany) {
  return intern({.kind = TypeKind::Pointer,
                 .name = std::string(isMany ? "[*]" : "*") +
                         (isConst ? "const " : "") + pointee->name,
                 .size = 2,
                 .isConst = isConst,
                 .isMany = isMany,
                 .element = pointee});
}

const Type *TypeTable::range(const Type *element) {
  return intern({.kind = TypeKind::Range,
                 .name = "range(" + element->name + ")",
                 .isComptimeOnly = true,
                 .element = element});
}

static std::string describe(ArrayRef<Type::Field> fields, Budget &budget) {
  for (const Type::Field &field : fields)
    budget.spendOnBytes(field.name.size() + field.type->name.size());
  auto describeOne = [](const Type::Field &field) {
    return (field.name + (field.name.empty() ? "" : ": ") + field.type->name)
        .str();
  };
  return llvm::join(llvm::map_range(fields, describeOne), ", ");
}

const Type *TypeTable::function(ArrayRef<Type::Field> parameters,
                                const Type *result, bool isTask) {
  return intern({.kind = TypeKind::Function,
                 .name = (isTask ? "task(" : "fn(") +
                         describe(parameters, budget) + ") " + result->name,
                 .isComptimeOnly = true,
                 .isTask = isTask,
                 .element = result,
                 .fields = parameters.vec()});
}

const Type *TypeTable::structure(ArrayRef<Type::Field> fields,
                                 Location origin) {
  Type type{TypeKind::Struct};
  type.name = (origin.file ? "struct {" : "{") + describe(fields, budget) + "}";
  type.fields = fields.vec();
  for (Type::Field &field : type.fields) {
    field.offset = llvm::alignTo(type.size, field.type->alignment);
    type.size = field.offset + field.type->size;
    type.alignment = std::max(type.alignment, field.type->alignment);
    type.parts += field.type->parts;
    type.depth = std::max(type.depth, field.type->depth + 1);
    type.isComptimeOnly |= field.type->isComptimeOnly;
  }
  type.size = llvm::alignTo(type.size, type.alignment);
  return intern(std::move(type), origin);
}

const Type *TypeTable::enumeration(const Type *underlying,
                                   ArrayRef<Type::Field> members,
                                   Location origin) {
  Type type = *underlying;
  type.kind = TypeKind::Enum;
  auto nameOf = [](const Type::Field &member) { return member.name; };
  type.name = "enum(" + underlying->name + ") {" +
              llvm::join(llvm::map_range(members, nameOf), ", ") + "}";
  type.element = underlying;
  type.fields = members.vec();
  return intern(std::move(type), origin);
}

} // namespace wafer::sim
