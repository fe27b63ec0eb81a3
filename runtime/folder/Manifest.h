// What a host must know to run a kernel: manifest.json, which the compiler
// writes and both the runtime and run.py read. docs/runtime.md has the format.

#ifndef WAFER_RUNTIME_FOLDER_MANIFEST_H
#define WAFER_RUNTIME_FOLDER_MANIFEST_H

#include "runtime/folder/KernelFolder.h"
#include "runtime/folder/TileAxis.h"
#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace wafer {

struct Manifest {
  static constexpr int64_t version = 1;
  static constexpr const char *fileName = "manifest.json";
  static constexpr const char *layoutFile = "layout.csl";
  /// An exported u32 array, read from PE (0, 0) if there are results.
  static constexpr const char *resultsSymbol = "results";
  /// An exported [6]u16: the 48-bit counter at the kernel's start and end.
  static constexpr const char *timestampsSymbol = "timestamps";
  /// An exported u32 array on each PE, for more scalars than an entry may take.
  static constexpr const char *scalarsSymbol = "scalars";

  /// Either takes one 32-bit word.
  enum class Type { F32, I32 };

  /// `Line` counts PEs in snake order: row 0 rightwards, row 1 leftwards, ...
  enum class Across { None, X, Y, Line };

  /// What a field has of the whole grid, along one of the tiling's axes.
  struct Whole {
    int64_t tileAxis = 0, lower = 0, upper = 0;
  };

  /// Cell `c` lies on PE `(c - origin) / block`, at the local index
  /// `(c - origin) % block`. Across `None` the local index is `c - origin`.
  struct Axis {
    /// Half open.
    int64_t lower = 0, upper = 0;
    Across across = Across::None;
    int64_t origin = 0;
    int64_t block = 1;
    /// Words from one local index to the next.
    int64_t stride = 1;
    /// If tiles cut this axis, the members above count from a tile's origin.
    std::optional<Whole> whole;
  };

  /// A cell is the word `offset + sum(local index * stride)` of `symbol`.
  /// Along a direction that no axis lies across, every PE gets a copy, and the
  /// first is read back.
  struct Field {
    /// As the user's source spells it.
    std::string name;
    std::string symbol;
    Type type = Type::F32;
    bool read = false, written = false;
    /// The length of `symbol` on each PE.
    int64_t words = 0;
    int64_t offset = 0;
    /// One to three, the slowest in host memory first.
    std::vector<Axis> axes;
    /// A table that each visit of a tile computes afresh from its first state.
    bool replayed = false;
  };

  /// The entry visits one tile, for `steps` steps. After the kernel's scalars
  /// it takes the tile's origin along each of `axes`, and the first step to
  /// take. After the kernel's results it gives the number of steps in all.
  struct Tiling {
    int64_t steps = 1;
    std::vector<TileAxis> axes;
  };

  /// Lets the host move part of a block, since memcpy always starts at an
  /// array's first word. `entry` copies it to or from the array `symbol`.
  struct Shuttle {
    /// Each is an i16: the field's number; 1 to copy into the field; the PEs'
    /// x, y, width and height; the first word; three counts, each with its
    /// stride.
    static constexpr unsigned parameters = 13;

    std::string entry, symbol;
    int64_t words = 0;
  };

  struct Scalar {
    std::string name;
    Type type = Type::F32;
    /// The value that a stand-alone run takes unless it is given one.
    std::optional<double> suggested;
  };

  struct Result {
    std::string name;
    Type type = Type::F32;
  };

  std::string kernel;
  /// A hash of the static stencil IR: equal for any plan of one shape.
  std::string signature;
  /// "wse2" or "wse3".
  std::string arch = "wse3";
  /// Whose CSL syntax: "2.10" or "1.4".
  std::string sdk = "2.10";
  int64_t width = 1, height = 1;
  /// The compiler's estimate for the fullest PE, which the `sdk` back end
  /// reports since cslc does not.
  int64_t bytesPerPe = 0;
  /// The exported function, which takes the scalars in order.
  std::string entry;
  std::vector<Scalar> scalars;
  std::vector<Result> results;
  /// In the order of the kernel's arguments.
  std::vector<Field> fields;
  /// Set if the grid streams through the fabric.
  std::optional<Tiling> tiling;
  std::optional<Shuttle> shuttle;

  /// `scalars` and `results`, without those that tiles add.
  llvm::ArrayRef<Scalar> ownScalars() const;
  llvm::ArrayRef<Result> ownResults() const;
  /// Whether a launch written for one manifest can use the other.
  bool hasInterfaceOf(const Manifest &other) const;

  /// The result has passed `verify`.
  static llvm::Expected<Manifest> fromJson(llvm::StringRef text);
  static llvm::Expected<Manifest> fromFolder(const KernelFolder &folder);
  std::string toJson() const;

  /// Checks that every cell has a word of its own, on a PE of the rectangle.
  llvm::Error verify() const;
};

} // namespace wafer

#endif
