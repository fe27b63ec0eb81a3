// layout.csl, and the set of files that it needs.

#include "lowering/Print/Expressions.h"
#include "lowering/Print/Print.h"
#include "mlir/Support/IndentedOstream.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace wafer;
using llvm::formatv;

std::optional<Sdk> wafer::sdkNamed(StringRef version) {
  if (version == "2.10")
    return Sdk::V2_10;
  return version == "1.4" ? std::optional(Sdk::V1_4) : std::nullopt;
}

static csl::ModuleOp programOf(csl::LayoutOp layout) {
  return SymbolTable::lookupNearestSymbolFrom<csl::ModuleOp>(
      layout, layout.getProgramAttr());
}

/// A PE gets what it needs to know and not its coordinates, so that cslc has
/// few distinct programs to compile however large the rectangle.
static void printParameters(csl::LayoutOp layout, Sdk sdk,
                            raw_indented_ostream &out) {
  out << ".memcpy_params = memcpy.get_params(x),\n"
         ".link_params = .{\n"
         "  .odd_x = place.is_odd(0, x, y), .odd_y = place.is_odd(1, x, y),\n"
         "  .has_west = place.has_previous(0, x, y), "
         ".has_east = place.has_next(0, x, y),\n"
         "  .has_north = place.has_previous(1, x, y), "
         ".has_south = place.has_next(1, x, y),\n"
         "  .way_west = place.way_back(x, y), .way_east = place.way_on(x, y),\n"
         "  .radii = radii, .ranks = place.ranks(radii, x, y),\n"
      << formatv("  .fold_width = {0}, .wraps = {1}, .name_colors = {2}\n",
                 layout.getFolded() ? layout.getWidth() : 0, layout.getWraps(),
                 sdk == Sdk::V1_4)
      << '}';
  if (programOf(layout).lookupSymbol("tree_params"))
    out << ",\n.tree_params = .{\n"
           "  .column = place.tree_rank(x), .row = place.tree_rank(y),\n"
           "  .has_east = x + 1 < width, .has_south = y + 1 < height,\n"
        << formatv("  .name_colors = {0}\n", sdk == Sdk::V1_4) << '}';
  for (auto window : layout.getBody()->getOps<csl::WindowOp>()) {
    auto before = [&](int64_t cell) -> std::string {
      return formatv("place.cells_before({0}, {1}, x, y, {2})", cell,
                     window.getAxis(), window.getBlock());
    };
    out << ",\n." << window.getStart() << " = " << before(window.getLower())
        << ",\n." << window.getCount() << " = " << before(window.getUpper())
        << " - " << before(window.getLower());
  }
  out << '\n';
}

static LogicalResult printExport(csl::ExportOp op, raw_ostream &out) {
  Operation *exported =
      SymbolTable::lookupNearestSymbolFrom(op, op.getSymbolAttr());
  auto function = dyn_cast<csl::FuncOp>(exported);
  SmallVector<Type> types =
      function ? SmallVector<Type>(function.getArgumentTypes())
               : SmallVector<Type>{cast<csl::VarOp>(exported).getType()};
  SmallVector<std::string> spelt;
  for (Type type : types) {
    FailureOr<std::string> text = spellType(type, op.getLoc());
    if (failed(text))
      return failure();
    spelt.push_back(*text);
  }
  out << formatv(function ? "@export_name(\"{0}\", fn({1}) void);\n"
                          : "@export_name(\"{0}\", [*]{1}, true);\n",
                 op.getSymbol(), llvm::join(spelt, ", "));
  return success();
}

LogicalResult wafer::printLayout(csl::LayoutOp layout, Sdk sdk,
                                 raw_ostream &stream) {
  raw_indented_ostream out(stream);
  SmallVector<int64_t> radii(layout.getRadii().value_or(ArrayRef<int64_t>()));
  radii.resize(4);
  out << "// The rectangle of PEs, and each one's share of the grid. Written "
         "by wafercc.\n\n"
      << "const width: i16 = " << layout.getWidth() << ";\n"
      << "const height: i16 = " << layout.getHeight() << ";\n"
      << formatv("const radii = [4]u16{{ {0} };\n\n",
                 llvm::iterator_range(radii))
      << "const memcpy = @import_module(\"<memcpy/get_params>\", "
         ".{ .width = width, .height = height });\n"
      << "const place = @import_module(\"placement.csl\", "
         ".{ .width = width, .height = height, .folded = "
      << (layout.getFolded() ? "true" : "false") << " });\n\n"
      << "layout {\n";
  out.indent() << "@set_rectangle(width, height);\n"
               << "for (@range(i16, height)) |y| {\n";
  out.indent() << "for (@range(i16, width)) |x| {\n";
  out.indent() << "@set_tile_code(x, y, \"" << layout.getProgram()
               << ".csl\", .{\n";
  printParameters(layout, sdk, out.indent());
  out.unindent() << "});\n";
  out.unindent() << "}\n";
  out.unindent() << "}\n";
  for (auto op : programOf(layout).getBody()->getOps<csl::ExportOp>())
    if (failed(printExport(op, out)))
      return failure();
  out.unindent() << "}\n";
  return success();
}

static const char *libraryText(StringRef file) {
  // clang-format off
  static const llvm::StringMap<const char *> texts = {
    {"halo.csl",
#include "runtime/csl/halo.csl.inc"
    },
    {"links.csl",
#include "runtime/csl/links.csl.inc"
    },
    {"placement.csl",
#include "runtime/csl/placement.csl.inc"
    },
    {"reduce.csl",
#include "runtime/csl/reduce.csl.inc"
    },
    {"shuttle.csl",
#include "runtime/csl/shuttle.csl.inc"
    },
    {"stream.csl",
#include "runtime/csl/stream.csl.inc"
    },
    {"timer.csl",
#include "runtime/csl/timer.csl.inc"
    },
    {"tree.csl",
#include "runtime/csl/tree.csl.inc"
    },
  };
  // clang-format on
  return texts.lookup(file);
}

FailureOr<std::map<std::string, std::string>>
wafer::printFiles(csl::LayoutOp layout, Sdk sdk) {
  std::map<std::string, std::string> files;
  csl::ModuleOp program = programOf(layout);
  llvm::raw_string_ostream layoutText(files["layout.csl"]);
  llvm::raw_string_ostream programText(
      files[layout.getProgram().str() + ".csl"]);
  if (failed(printProgram(program, sdk, programText)) ||
      failed(printLayout(layout, sdk, layoutText)))
    return failure();
  files["placement.csl"] = libraryText("placement.csl");
  for (auto import : program.getBody()->getOps<csl::ImportOp>())
    if (const char *text = libraryText(import.getPath()))
      files[import.getPath().str()] = text;
  if (files.contains("reduce.csl"))
    files["tree.csl"] = libraryText("tree.csl");
  return files;
}
