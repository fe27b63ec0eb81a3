// The syntax tree of a CSL file. As in Zig, statements and types are both
// expressions, so one node serves for all.

#ifndef WAFER_SIMULATOR_CSL_SYNTAX_H
#define WAFER_SIMULATOR_CSL_SYNTAX_H

#include "simulator/Diagnostic.h"
#include "simulator/Scalar.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/StringSaver.h"
#include <deque>

namespace wafer::sim {

struct Type;

/// Each comment lists the children; one marked `?` may be null.
enum class NodeKind : uint8_t {
  Integer,
  Float,
  String,
  Name,
  Negate,       // operand
  Not,          // operand
  Complement,   // operand
  AddressOf,    // operand
  Dereference,  // operand
  Comptime,     // operand
  Binary,       // left, right
  And,          // left, right
  Or,           // left, right
  Assign,       // target, value
  Update,       // target, value
  Member,       // operand
  Index,        // operand, indices...
  Call,         // callee, arguments...
  Builtin,      // arguments...
  Literal,      // type?, Fields...
  Field,        // value or type?
  TensorAccess, // Index, a Field for each variable with its extent...
  ArrayType,    // element, dimensions...
  PointerType,  // pointee
  FunctionType, // result, Fields...
  StructType,   // Fields...
  EnumType,     // underlying type, Fields...
  Block,        // statements...
  If,           // condition, then, else?
  While,        // condition, step?, body
  For,          // sequence, element Name, index Name?, body
  Switch,       // input, Cases...
  Case,         // body, values... (none for `else`)
  Break,        // value?
  Continue,
  Return,   // value?
  Variable, // type?, alignment?, value?
  Function, // FunctionType, body
  Layout,   // body
};

struct Node {
  NodeKind kind;
  Arithmetic op = Arithmetic::Add;
  bool isConst = false, isParam = false, isComptime = false, isInline = false;
  bool isTask = false;
  /// A `[*]T`.
  bool isMany = false;
  Location location;
  /// A name, a label, an operator or a string; interned.
  StringRef text;
  int64_t bits = 0;
  SmallVector<const Node *, 3> children;

  /// A layout evaluates some nodes for each of a million PEs.
  mutable const Type *lastLiteralType = nullptr;
  mutable const void *builtin = nullptr;

  const Node &operator[](size_t i) const { return *children[i]; }
  ArrayRef<const Node *> from(size_t first) const {
    return ArrayRef(children).drop_front(first);
  }
};

struct SyntaxTree {
  const SourceFile *file;
  std::deque<Node> nodes;
  /// Variables, Functions, Comptime blocks and the Layout, in order.
  std::vector<const Node *> declarations;
  /// Indices into `declarations`, by interned name.
  llvm::DenseMap<const char *, unsigned> globals;
  /// Names that follow a `&`. A local of such a name needs an address.
  llvm::DenseSet<const char *> addressed;
};

std::unique_ptr<SyntaxTree> parse(const SourceFile &file,
                                  llvm::UniqueStringSaver &names);

} // namespace wafer::sim

#endif
