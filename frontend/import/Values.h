// What the importer knows about a value, and about memory.

#ifndef WAFER_FRONTEND_IMPORT_VALUES_H
#define WAFER_FRONTEND_IMPORT_VALUES_H

#include "frontend/import/ScalarBuilder.h"
#include <set>
#include <variant>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace wafer::frontend {

/// An object that lives inside the statement: a variable, a temporary or a flag
/// of the importer's own. It never has an address on the host.
using LocalId = int32_t;
inline constexpr LocalId noLocal = -1;

/// A pointer, a reference or an lvalue: a base and an offset in bytes.
struct Address {
  /// The base is one of these.
  LocalId local = noLocal;
  HostId base = noHostValue;
  mlir::Value buffer;
  const clang::FunctionDecl *function = nullptr;

  Scalar offset;
  /// The invariants that `buffer` is one of; empty if they are not known.
  std::set<HostId> choices;
  /// Whether it was reached as an element of an array.
  bool isElement = false;
  llvm::StringRef name;
  /// The bytes of the array at `base` that it was made from, if that is
  /// declared.
  int64_t declaredBytes = 0;

  bool isLocal() const { return local != noLocal; }
  bool isInvariant() const {
    return base != noHostValue && offset.isInvariant();
  }
  bool hasBaseOf(const Address &other) const {
    return local == other.local && base == other.base &&
           buffer == other.buffer && function == other.function;
  }
  std::set<HostId> possibleBases() const {
    return base == noHostValue ? choices : std::set{base};
  }
  bool operator==(const Address &other) const {
    return hasBaseOf(other) && offset == other.offset;
  }
};

/// Not yet assigned, or void.
using Undefined = std::monostate;
/// A pointer to one of several local objects. Using it is an error.
struct Untracked {
  bool operator==(const Untracked &) const = default;
};

using Value = std::variant<Undefined, Untracked, Scalar, Address>;

/// A scalar or pointer that the importer follows as a value, not as memory.
struct Cell {
  enum class Kind {
    Local,
    Host,
    /// The bytes that a std::vector holds. As a cell of its own it survives a
    /// swap, which the difference of two swapped pointers would not.
    VectorBytes,
  };

  Kind kind = Kind::Local;
  /// A LocalId, or the HostId of the address.
  int32_t object = 0;
  int64_t offset = 0;

  auto operator<=>(const Cell &) const = default;
};

/// The local cells that are alive, and the host cells that were assigned.
using State = std::map<Cell, Value>;

} // namespace wafer::frontend

#endif
