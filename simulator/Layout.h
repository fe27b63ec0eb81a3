// A compiled program: what the front end makes and the machine runs.

#ifndef WAFER_SIMULATOR_LAYOUT_H
#define WAFER_SIMULATOR_LAYOUT_H

#include "simulator/Bytecode.h"
#include "simulator/Target.h"
#include <deque>

namespace wafer::sim {

/// A direction's opposite differs in the low bit.
enum Direction : uint8_t { kWest, kEast, kSouth, kNorth, kRamp, kDirections };
constexpr const char *kDirectionNames[] = {"WEST", "EAST", "SOUTH", "NORTH",
                                           "RAMP"};

/// A bit for each Direction.
struct Route {
  uint8_t rx = 0, tx = 0;

  /// From the form that <directions> uses: tx, then rx above it.
  static Route fromBits(unsigned bits) {
    return {uint8_t(bits >> kDirections & 31), uint8_t(bits & 31)};
  }
  auto operator<=>(const Route &) const = default;
};

enum class PopMode : uint8_t { Never, Always, OnAdvance, OnAdvanceOrNop };

struct Filter {
  enum Kind : uint8_t { None, Counter, Range } kind = None;
  bool countData = false, countControl = false;
  uint16_t initial = 0, limit = 0;
  /// The counts or indices that pass.
  uint16_t lowest = 0, highest = 0;

  auto operator<=>(const Filter &) const = default;
};

struct Switches {
  /// The whole route at each position; the first is the base route.
  std::array<Route, 4> routes = {};
  /// A bit for each position.
  uint8_t valid = 1;
  uint8_t position = 0;
  bool ring = false;
  PopMode pop = PopMode::Never;

  auto operator<=>(const Switches &) const = default;
};

/// What one router does with one colour.
struct ColorConfig {
  Switches switches;
  Filter filter;
  bool swapX = false, swapY = false;
  bool teardown = false;

  auto operator<=>(const ColorConfig &) const = default;
};

/// Indexes Layout::configs; 0 is "not configured".
using ConfigId = uint16_t;

/// A variable in a PE's memory.
struct Object {
  std::string name;
  uint32_t address = 0, size = 0;
  bool isConst = false;
};

struct TaskBinding {
  enum Kind : uint8_t { Unbound, Local, Data, Control } kind = Unbound;
  unsigned function = 0;
  SmallVector<ScalarType, 2> parameters;
  Location location;
};

struct Fifo {
  unsigned object = 0;
  int activateOnPush = -1, activateOnPop = -1;
};

/// One side of an export; the other is an ExportedName.
struct ExportedSymbol {
  /// An array's address is either `value` or, if Indirect, stored there.
  enum Kind : uint8_t { Absent, Function, Direct, Indirect } kind = Absent;
  unsigned value = 0;
};

/// The program of every PE that has one file and one set of parameters.
struct TileCode {
  /// Data lies above memcpy's own code.
  static constexpr unsigned kFirstAddress = CodeSize::kRuntime;

  /// The address of a function is its index. Both lists start with a dummy.
  std::deque<Function> functions = {{}};
  std::vector<Object> objects = {{}};
  std::vector<int64_t> constants = {0};
  std::vector<VectorSite> sites;
  std::vector<Shape> shapes = {{}};
  std::vector<Fifo> fifos;
  std::vector<std::string> strings;

  /// Memory at the start, from kFirstAddress up.
  std::vector<uint8_t> image;
  /// For each 16-bit word of the image.
  std::vector<uint16_t> objectOfWord;
  unsigned codeBytes = 0;

  std::array<TaskBinding, kTaskIds> tasks;
  /// A bit for each task ID, at the start.
  uint64_t activated = 0, blocked = 0;
  /// The sites of the @load_to_dsr calls at comptime.
  std::vector<unsigned> initialDsrs;
  std::array<unsigned, kColors> teardownHandlers = {};
  /// The colour of each queue, or -1.
  std::array<int8_t, kQueues> inputColors = {-1, -1, -1, -1, -1, -1, -1, -1};
  std::array<int8_t, kQueues> outputColors = inputColors;
  /// A bit for each colour that memcpy streams on.
  uint32_t streamsIn = 0, streamsOut = 0;
  /// In the order of Layout::exports.
  std::vector<ExportedSymbol> exports;

  unsigned bytes() const { return kFirstAddress + image.size() + codeBytes; }
  /// Zero if no variable is there.
  unsigned objectAt(int64_t address) const {
    uint64_t word = uint64_t(address - kFirstAddress) / 2;
    return word < objectOfWord.size() ? objectOfWord[word] : 0;
  }
  /// Applies SetBase, AddBytes, SetLength or SetStride to a descriptor's bits.
  int64_t edit(Opcode opcode, int64_t bits, int64_t argument) const {
    Descriptor descriptor = Descriptor::from(bits);
    if (opcode == Opcode::SetBase) {
      descriptor.address = argument;
      descriptor.object = objectAt(argument);
    } else if (opcode == Opcode::AddBytes) {
      descriptor.address += argument;
    } else if (opcode == Opcode::SetLength) {
      descriptor.extent = argument;
    } else {
      descriptor.stride = int8_t(argument);
    }
    return descriptor.bits();
  }
};

struct Tile {
  const TileCode *code = nullptr;
  std::array<ConfigId, kColors> colors = {};
};

struct Layout {
  Arch arch = Arch::WSE2;
  Syntax syntax = Syntax::Sdk2_10;
  unsigned channels = 1;
  unsigned width = 0, height = 0;
  /// Row by row.
  std::vector<Tile> tiles;
  std::deque<TileCode> codes;
  std::vector<ColorConfig> configs = {{}};
  std::vector<ExportedName> exports;

  std::deque<SourceFile> files;
  std::vector<std::string> warnings;
  std::map<std::string, int64_t> params, colors;

  /// The colour that a fabric operand uses, or -1 if its queue has none.
  int colorOf(const TileCode &code, OperandKind kind, Descriptor dsd) const {
    bool isInput = kind == OperandKind::FabricIn;
    if (dsd.queue() >= kQueues || (arch == Arch::WSE2 && !isInput))
      return dsd.color() < kColors ? dsd.color() : -1;
    int bound = (isInput ? code.inputColors : code.outputColors)[dsd.queue()];
    // SDK 1.4 initialises WSE-2's input queues from their DSDs.
    if (arch == Arch::WSE2 && syntax == Syntax::Sdk1_4 && dsd.color() < kColors)
      return dsd.color();
    return bound;
  }
};

} // namespace wafer::sim

#endif
