// One run of the compiler: the state that the layout and every tile share.

#ifndef WAFER_SIMULATOR_CSL_COMPILATION_H
#define WAFER_SIMULATOR_CSL_COMPILATION_H

#include "simulator/CostModel.h"
#include "simulator/Layout.h"
#include "simulator/ProgressBar.h"
#include "simulator/csl/Syntax.h"
#include "simulator/csl/Value.h"
#include <set>
#include <unordered_map>

namespace wafer::sim {

/// A file with one set of parameters, compiled once for all its PEs.
struct TileProgram {
  const SyntaxTree *tree;
  Value arguments;
  /// The first @set_tile_code that asks for it.
  Location location;
  TileCode *code;
  /// What its @set_local_color_config calls give.
  std::array<ConfigId, kColors> colors = {};
  std::array<Location, kColors> colorLocations = {};
};

/// An @export_name.
struct ExportDeclaration {
  const Type *type;
  Location location;
  bool isDefined = false;
};

class Compilation {
public:
  Compilation(const CompileOptions &options, Layout &layout);

  /// Evaluates the layout file, and then compiles each tile's program.
  void run();

  bool isWse3() const { return options.arch == Arch::WSE3; }
  bool isSdk14() const { return options.syntax == Syntax::Sdk1_4; }
  void warn(Location location, const Twine &message);
  void print(StringRef line);

  /// The file that `name` means when written at `location`.
  const SyntaxTree &load(StringRef name, Location location);
  Value string(StringRef text);
  ConfigId intern(const ColorConfig &config, Location location);
  const TileCode *codeFor(const SyntaxTree &tree, const Value &arguments,
                          Location location);

  const CompileOptions &options;
  const Target &target;
  const CostModel costs;
  Layout &layout;
  Budget budget{options.comptimeSteps};
  TypeTable types{budget};
  /// Parallel to Layout::exports.
  std::vector<ExportDeclaration> exports;
  Location rectangleLocation;

private:
  std::optional<std::string> read(const std::string &path) const;
  const SyntaxTree &add(std::string path, std::string text, bool isLibrary);
  void checkFabric() const;
  void compileTile(TileProgram &program);
  void compileTiles();
  void finishTiles();
  void checkTile(const Tile &tile, const TileProgram &program,
                 const Twine &name) const;

  /// While a tile is compiled for the second time.
  bool isRepeating = false;
  size_t placedTiles = 0;
  std::optional<ProgressBar> progress;
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver names{allocator};
  std::set<std::string, std::less<>> strings;
  std::map<std::string, std::unique_ptr<SyntaxTree>> trees;
  std::map<std::pair<const SourceFile *, const char *>, const SyntaxTree *>
      imports;
  std::map<ColorConfig, ConfigId> configIds;
  std::deque<TileProgram> programs;
  std::unordered_multimap<size_t, const TileProgram *> programsByHash;
};

/// The text of the simulator's own module `<name>`.
std::optional<StringRef> findLibrary(StringRef name);

} // namespace wafer::sim

#endif
