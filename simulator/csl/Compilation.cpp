#include "simulator/csl/Compilation.h"
#include "simulator/Headroom.h"
#include "simulator/csl/Evaluator.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {

namespace path = llvm::sys::path;

constexpr size_t kLargestFile = 8 << 20;

Compilation::Compilation(const CompileOptions &options, Layout &layout)
    : options(options), target(targetOf(options.arch)), costs(options.arch),
      layout(layout) {
  layout.arch = options.arch;
  layout.syntax = options.syntax;
  layout.channels = std::max(options.channels, 1U);
  if (options.showsProgress && ProgressBar::canShow())
    progress.emplace();
}

void Compilation::warn(Location location, const Twine &message) {
  if (options.warningsAsErrors)
    fail(location, message);
  std::string text = (location.str() + ": warning: " + message).str();
  budget.spend(layout.warnings.size() + text.size());
  if (!llvm::is_contained(layout.warnings, text))
    layout.warnings.push_back(text);
}

void Compilation::print(StringRef line) {
  constexpr unsigned kStepsToWrite = 200;
  budget.spend(kStepsToWrite + line.size());
  if (progress)
    progress->clear();
  if (!isRepeating)
    llvm::errs() << (line + "\n").str();
}

static std::string join(StringRef folder, StringRef name) {
  llvm::SmallString<128> joined(path::is_absolute(name) ? "" : folder);
  path::append(joined, name);
  path::remove_dots(joined, /*remove_dot_dot=*/true);
  return std::string(joined);
}

std::optional<std::string> Compilation::read(const std::string &path) const {
  if (auto given = options.files.find(path); given != options.files.end())
    return given->second;
  if (!llvm::sys::fs::is_regular_file(path))
    return std::nullopt;
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!buffer)
    return std::nullopt;
  return (*buffer)->getBuffer().take_front(kLargestFile + 1).str();
}

const SyntaxTree &Compilation::add(std::string path, std::string text,
                                   bool isLibrary) {
  if (text.size() > kLargestFile)
    fail("error: '" + path + "' is over the simulator's limit of " +
         Twine(kLargestFile >> 20) + " MiB for a file");
  std::unique_ptr<SyntaxTree> &tree = trees[path];
  if (!tree)
    tree = parse(
        layout.files.emplace_back(std::move(path), std::move(text), isLibrary),
        names);
  return *tree;
}

const SyntaxTree &Compilation::load(StringRef name, Location location) {
  const SyntaxTree *&known = imports[{location.file, names.save(name).data()}];
  if (known)
    return *known;

  std::vector<std::string> candidates;
  StringRef library = name;
  bool isLibrary = library.consume_front("<") && library.consume_back(">");
  if (isLibrary) {
    library.consume_back(".csl");
    if (std::optional<StringRef> text = findLibrary(library))
      return *(known = &add(name.str(), text->str(), true));
    for (const std::string &folder : options.importPaths)
      candidates.push_back(join(folder, library.str() + ".csl"));
  } else {
    candidates.push_back(join(
        location.file ? path::parent_path(location.file->path) : "", name));
  }
  for (const std::string &candidate : candidates)
    if (std::optional<std::string> text = read(candidate))
      return *(known = &add(candidate, std::move(*text), false));
  if (isLibrary)
    fail(location, "the library " + name +
                       " is not implemented in the simulator, nor found under "
                       "--import-path");
  fail(location, "cannot read '" + candidates.front() + "'");
}

Value Compilation::string(StringRef text) {
  budget.spendOnBytes(text.size());
  auto found = strings.find(std::string_view(text));
  if (found == strings.end())
    found = strings.emplace(text).first;
  return Value::wrapping(types.get(TypeKind::String), &*found);
}

ConfigId Compilation::intern(const ColorConfig &config, Location location) {
  auto [entry, isNew] = configIds.try_emplace(config, layout.configs.size());
  if (isNew && layout.configs.size() > std::numeric_limits<ConfigId>::max())
    fail(location, "the simulator takes at most 65535 different colour "
                   "configurations");
  if (isNew)
    layout.configs.push_back(config);
  return entry->second;
}

static bool refersToLayout(const Value &value) {
  return value.is(TypeKind::Pointer) || value.is(TypeKind::Function) ||
         value.is(TypeKind::Module) ||
         (value.elements && llvm::any_of(*value.elements, refersToLayout));
}

const TileCode *Compilation::codeFor(const SyntaxTree &tree,
                                     const Value &arguments,
                                     Location location) {
  budget.spendOnParts(arguments.type->parts);
  if (++placedTiles % layout.width == 0 && progress && progress->isDue())
    progress->draw(double(placedTiles) / layout.tiles.size(),
                   "laying out " + Twine(layout.width) + " x " +
                       Twine(layout.height) + " PEs");
  size_t hash = llvm::hash_combine(&tree, hashValue(arguments));
  for (auto [key, program] : llvm::make_range(programsByHash.equal_range(hash)))
    if (program->tree == &tree && program->arguments == arguments)
      return program->code;
  if (refersToLayout(arguments))
    fail(location, "a pointer, function or module of the layout cannot be a "
                   "parameter of a tile");
  programs.push_back(
      {&tree, arguments, location, &layout.codes.emplace_back()});
  programsByHash.emplace(hash, &programs.back());
  return programs.back().code;
}

void Compilation::checkFabric() const {
  auto check = [&](const char *axis, uint64_t fabric, uint64_t offset,
                   uint64_t size, uint64_t before, uint64_t after) {
    if (offset < before)
      fail(rectangleLocation, "memcpy needs a fabric offset of at least " +
                                  Twine(before) + " in " + axis);
    if (offset + size + after > fabric)
      fail(rectangleLocation, "the rectangle needs a fabric of at least " +
                                  Twine(offset + size + after) + " in " + axis +
                                  ", but --fabric-dims gives " + Twine(fabric));
  };
  if (!options.fabricWidth)
    return;
  unsigned frame = options.memcpy;
  check("x", options.fabricWidth, options.offsetX, layout.width,
        frame * kFrameWest + options.westBuffers,
        frame * kFrameEast + options.eastBuffers);
  check("y", options.fabricHeight, options.offsetY, layout.height,
        frame * kFrameRows, frame * kFrameRows);
}

void Compilation::checkTile(const Tile &tile, const TileProgram &program,
                            const Twine &name) const {
  unsigned filters = options.memcpy;
  for (unsigned color = 0; color < kColors; ++color) {
    if (!tile.colors[color])
      continue;
    const ColorConfig &config = layout.configs[tile.colors[color]];
    filters += config.filter.kind != Filter::None;
    if ((tile.code->streamsIn | tile.code->streamsOut) >> color & 1)
      fail(program.location, name + " routes colour " + Twine(color) +
                                 ", which memcpy streams on");
  }
  if (filters > kFilters)
    fail(program.location, name + " needs " + Twine(filters) +
                               " filters, memcpy's included, but has " +
                               Twine(kFilters));
}

void Compilation::finishTiles() {
  llvm::DenseMap<const TileCode *, const TileProgram *> programOf;
  for (const TileProgram &program : programs)
    programOf[program.code] = &program;
  for (size_t i = 0; i < layout.tiles.size(); ++i) {
    Tile &tile = layout.tiles[i];
    std::string name = ("PE (" + Twine(i % layout.width) + ", " +
                        Twine(i / layout.width) + ")")
                           .str();
    if (!tile.code)
      fail(rectangleLocation, name + " has no @set_tile_code");
    const TileProgram &program = *programOf[tile.code];
    for (unsigned color = 0; color < kColors; ++color) {
      if (tile.colors[color] && program.colors[color])
        fail(program.colorLocations[color], "the layout has already configured "
                                            "colour " +
                                                Twine(color) + " of " + name);
      tile.colors[color] |= program.colors[color];
    }
    checkTile(tile, program, name);
  }
}

void Compilation::compileTile(TileProgram &program) {
  budget.refill();
  TileCode draftCode;
  TileProgram draftProgram = program;
  Evaluator draft(*this, draftCode, &draftProgram);
  draft.compileTile();
  std::vector<Allocation> plan = draft.storage.link();

  budget.refill();
  llvm::SaveAndRestore repeating(isRepeating, true);
  Evaluator evaluator(*this, *program.code, &program, plan);
  evaluator.compileTile();
  evaluator.storage.checkFits(program.location);
}

static uint64_t hostBytesOf(const TileCode &code) {
  uint64_t bytes = sizeof(TileCode) + 2 * code.image.size() +
                   code.sites.size() * sizeof(VectorSite);
  for (const Function &function : code.functions)
    bytes +=
        function.code.capacity() * (sizeof(Instruction) + sizeof(Location));
  return bytes;
}

void Compilation::compileTiles() {
  for (auto [index, program] : llvm::enumerate(programs)) {
    compileTile(program);
    if (!index)
      failOn(checkHeadroom((programs.size() - 1) * hostBytesOf(*program.code),
                           "compiling " + Twine(programs.size()) +
                               " PE programs with different parameters"));
    if (progress && progress->isDue())
      progress->draw(double(index) / programs.size(),
                     "compiling " + Twine(programs.size()) + " PE programs");
  }
}

void Compilation::run() {
  const SyntaxTree &tree = load(options.layoutFile, {});
  TileCode unused;
  Evaluator(*this, unused, nullptr).runLayout(tree);
  if (layout.tiles.empty())
    fail({tree.file, 1, 1}, "no layout block calls @set_rectangle");
  checkFabric();
  compileTiles();
  finishTiles();
  for (auto [declaration, name] : llvm::zip(exports, layout.exports))
    if (!declaration.isDefined)
      fail(declaration.location,
           "no PE exports '" + name.name + "' with @export_symbol");
}

} // namespace wafer::sim
