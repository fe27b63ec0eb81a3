// The SVG figures. Their colours are classes of style.css.

#include "lowering/Prepare/Statement.h"
#include "lowering/Report/Parts.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::report;

namespace {

struct Point {
  double x = 0, y = 0;
};

/// Grows to hold what is drawn on it.
class Canvas {
public:
  void add(const Html &shape, Point first, Point second) {
    shapes += shape;
    for (Point corner : {first, second}) {
      low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
      high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
  }

  void box(StringRef style, Point at, Point size, double rounding = 0) {
    add(html(
            R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}" rx="{}"/>)",
            style, at.x, at.y, size.x, size.y, rounding),
        at, {at.x + size.x, at.y + size.y});
  }

  void line(StringRef style, Point from, Point to) {
    add(html(R"(<path class="{}" d="M{} {}L{} {}"/>)", style, from.x, from.y,
             to.x, to.y),
        from, to);
  }

  void arrow(StringRef style, Point from, Point to) {
    double length = std::hypot(to.x - from.x, to.y - from.y);
    Point back{3 * (from.x - to.x) / length, 3 * (from.y - to.y) / length};
    line(style, from, to);
    add(html(R"(<path class="{}" d="M{} {}L{} {}L{} {}"/>)", style,
             to.x + back.x + back.y, to.y + back.y - back.x, to.x, to.y,
             to.x + back.x - back.y, to.y + back.y + back.x),
        from, to);
  }

  void label(Point centre, StringRef text) {
    double half = 3.5 * double(text.size());
    add(html(R"(<text x="{}" y="{}">{}</text>)", centre.x, centre.y + 4, text),
        {centre.x - half, centre.y - 8}, {centre.x + half, centre.y + 8});
  }

  Html finish(StringRef description, double scale = 1) const {
    constexpr double margin = 4;
    Point size{high.x - low.x + 2 * margin, high.y - low.y + 2 * margin};
    return html(R"(<svg role="img" aria-label="{}" viewBox="{} {} {} {}" )"
                R"(width="{}">{}</svg>)",
                description, low.x - margin, low.y - margin, size.x, size.y,
                size.x * scale, shapes);
  }

private:
  Html shapes;
  Point low, high;
};

} // namespace

/// Reads beyond this are counted and not drawn.
static constexpr int64_t farthestDrawn = 8;

static void drawCube(Canvas &canvas, Point centre, StringRef style) {
  constexpr double side = 15, across = 6, up = 4.5;
  Point corner{centre.x - (side + across) / 2, centre.y - (side - up) / 2};
  canvas.add(html(R"(<g class="{}"><path d="M{} {}l{} {}h{}v{}l{} {}h{}z"/>)"
                  R"(<path class="lit" d="M{} {}l{} {}h{}l{} {}z"/>)"
                  R"(<path class="shaded" d="M{} {}l{} {}v{}l{} {}z"/></g>)",
                  style, corner.x, corner.y, across, -up, side, side, -across,
                  up, -side, corner.x, corner.y, across, -up, side, -across, up,
                  corner.x + side, corner.y, across, -up, side, -across, up),
             {corner.x, corner.y - up},
             {corner.x + side + across, corner.y + side});
}

/// `sources` has the user's axis for each of x, y and z, or -1.
static Html drawFootprint(SmallVector<Shape> offsets,
                          ArrayRef<int64_t> sources) {
  auto axes = llvm::filter_to_vector(
      llvm::seq<size_t>(3), [&](size_t axis) { return sources[axis] >= 0; });
  bool isSolid = axes.size() == 3;
  constexpr double pitch = 26;
  std::array<Point, 3> strides = {{{30, 0}, {-17, 13}, {0, -30}}};
  // Cubes off the axes need room, or they hide each other.
  if (llvm::any_of(offsets, [](Shape one) { return llvm::count(one, 0) < 2; }))
    strides = {{{62, 0}, {-24, 17}, {0, -58}}};
  if (!isSolid) {
    strides = {};
    for (auto [axis, stride] :
         llvm::zip(axes, std::array<Point, 2>{{{pitch, 0}, {0, pitch}}}))
      strides[axis] = stride;
  }
  auto place = [&](std::array<double, 3> offset) {
    Point point;
    for (auto [stride, cells] : llvm::zip(strides, offset))
      point = {point.x + stride.x * cells, point.y + stride.y * cells};
    return point;
  };
  auto placeCell = [&](Shape cell) {
    return place({double(cell[0]), double(cell[1]), double(cell[2])});
  };

  Canvas canvas;
  for (size_t axis : axes) {
    double reach = 1;
    for (Shape offset : offsets)
      reach = std::max(reach, double(std::abs(offset[axis])));
    auto along = [&](double cells) {
      std::array<double, 3> offset = {};
      offset[axis] = cells;
      return place(offset);
    };
    double spare = isSolid && axis == 1 ? 2 : 1;
    canvas.line("axis", along(-reach - 0.8 * spare), along(reach + spare));
    canvas.label(along(reach + 1.6 * spare), ordinalOf(sources[axis]));
  }
  bool readsCentre = llvm::is_contained(offsets, Shape{});
  if (!readsCentre)
    offsets.push_back({});
  // From the back to the front.
  llvm::sort(offsets, [](Shape a, Shape b) {
    return std::tie(a[1], a[0], a[2]) < std::tie(b[1], b[0], b[2]);
  });
  for (Shape offset : offsets) {
    StringRef style = offset[0] || offset[1] ? "cell across"
                      : offset[2]            ? "cell inside"
                      : readsCentre          ? "cell centre"
                                             : "cell unread";
    Point at = placeCell(offset);
    if (isSolid)
      drawCube(canvas, at, style);
    else
      canvas.box(style, {at.x - 11, at.y - 11}, {22, 22}, 4);
  }
  return canvas.finish("The cells that one result reads", 1.4);
}

/// The field that a scratch field starts as a copy of, or null.
static Value originalOf(Value scratch) {
  for (auto store :
       collectOps<stencil::StoreOp>(scratch.getParentBlock()->getParentOp()))
    if (store.getField() == scratch) {
      auto copy = store.getTemp().getDefiningOp<stencil::ApplyOp>();
      auto read = dyn_cast<stencil::AccessOp>(copy.getBody()->front());
      if (!read || !isa<stencil::ReturnOp>(read->getNextNode()))
        return {};
      return fieldOf(copy.getInputs()[read.getInputIndex()]);
    }
  return {};
}

/// The user's name for a field, or for the one that a loop starts it as.
static std::string nameOf(Value field, func::FuncOp kernel) {
  for (DenseSet<Value> seen; field && seen.insert(field).second;) {
    if (field.getDefiningOp<stencil::AllocOp>()) {
      field = originalOf(field);
      if (!field)
        return "a temporary";
      continue;
    }
    auto argument = dyn_cast<BlockArgument>(field);
    if (argument && argument.getOwner() == &kernel.front()) {
      auto name = kernel.getArgAttrOfType<StringAttr>(argument.getArgNumber(),
                                                      stencil::nameAttribute);
      return name ? name.str() : "an array";
    }
    Operation *owner =
        argument ? argument.getOwner()->getParentOp() : field.getDefiningOp();
    unsigned number = argument ? argument.getArgNumber()
                               : cast<OpResult>(field).getResultNumber();
    if (auto loop = dyn_cast<scf::ForOp>(owner))
      field = loop.getInitArgs()[number - bool(argument)];
    else if (isa<scf::WhileOp>(owner) && number < owner->getNumOperands())
      field = owner->getOperand(number);
    else
      break;
  }
  return "an array";
}

/// By the name of the field. A null sweep reads nothing.
static std::map<std::string, std::set<Shape>> readsOf(stencil::ApplyOp sweep,
                                                      func::FuncOp kernel) {
  std::map<std::string, std::set<Shape>> reads;
  for (unsigned input = 0; sweep && input < sweep.getNumOperands(); ++input)
    for (stencil::AccessOp read : accessesOf(sweep, input)) {
      ArrayRef<int64_t> offset = read.getOffsets();
      reads[nameOf(fieldOf(sweep.getInputs()[input]), kernel)].insert(
          {offset[0], offset[1], offset[2]});
    }
  return reads;
}

Html report::drawFootprints(const Findings &findings) {
  constexpr int mostFigures = 6;
  func::FuncOp kernel = findings.plannedKernel();
  ArrayRef<int64_t> sources = findings.sourceAxes();

  Html figures;
  int count = 0;
  for (const Line &line : findings.lines) {
    for (auto &[name, offsets] : readsOf(line.widest, kernel)) {
      if (offsets == std::set{Shape{}} || ++count > mostFigures)
        continue;
      auto near = llvm::filter_to_vector(offsets, [](Shape offset) {
        return llvm::all_of(offset, [](int64_t cells) {
          return std::abs(cells) <= farthestDrawn;
        });
      });
      size_t far = offsets.size() - near.size();
      figures += html("<figure>{}<figcaption><b>{}</b> on line {}: {}{}"
                      "</figcaption></figure>",
                      drawFootprint(near, sources), name, line.number,
                      counted(double(offsets.size()), "cell"),
                      far ? html(", {} too far to draw", far) : "");
    }
  }
  if (count == 0)
    return html("<figure>{}<figcaption>No sweep reads a neighbour."
                "</figcaption></figure>",
                drawFootprint({Shape{}}, sources));
  if (count > mostFigures)
    figures += html("<p class=note>And {} more, in cheaper sweeps.</p>",
                    count - mostFigures);
  return figures;
}

namespace {

class FabricDrawing {
public:
  explicit FabricDrawing(const Findings &findings)
      : findings(findings), grid(findings.lowered.grid),
        columns(shownOf(grid.width(), 0, 6)),
        rows(shownOf(grid.height(), 1, 5)) {}

  Html draw() {
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t column = 0; column < columns; ++column) {
        drawPe(column, row);
        drawLinks(column, row);
      }
    if (grid.wraps && !grid.fold)
      drawRings();
    if (columns < grid.width())
      canvas.label({double(columns) * pitch + 8, centreOf(0, rows / 2).y}, "…");
    if (rows < grid.height())
      canvas.label({centreOf(columns / 2, 0).x, double(rows) * pitch + 8}, "⋮");
    return canvas.finish("The PEs, their blocks and the links between them",
                         1.25);
  }

private:
  static constexpr double side = 36, pitch = 56;

  int64_t shownOf(int64_t pes, size_t axis, int64_t usual) const {
    int64_t needed =
        findings.reach[2 * axis] + findings.reach[2 * axis + 1] + 1;
    return std::min(pes, std::clamp<int64_t>(needed, usual, 9));
  }

  static Point centreOf(int64_t column, int64_t row) {
    return {double(column) * pitch + side / 2, double(row) * pitch + side / 2};
  }

  /// Along x and y, in the order that the plan counts PEs.
  std::array<int64_t, 2> positionOf(int64_t column, int64_t row) const {
    if (!grid.fold)
      return {column, row};
    return {row * grid.fold + (row % 2 ? grid.fold - 1 - column : column), 0};
  }

  StringRef styleOf(int64_t column, int64_t row) const {
    auto [x, y] = positionOf(column, row);
    auto [chosenX, chosenY] = positionOf((columns - 1) / 2, (rows - 1) / 2);
    x -= chosenX;
    y -= chosenY;
    auto [west, east, north, south] = findings.reach;
    if (x == 0 && y == 0)
      return "pe centre";
    bool isSource = -west <= x && x <= east && -north <= y && y <= south &&
                    (findings.needsCorners || x == 0 || y == 0);
    return isSource ? "pe across" : "pe";
  }

  void drawPe(int64_t column, int64_t row) {
    constexpr int64_t mostCells = 6;
    constexpr double inset = 6, inner = side - 2 * inset;
    Point centre = centreOf(column, row);
    Point corner{centre.x - side / 2, centre.y - side / 2};
    canvas.box(styleOf(column, row), corner, {side, side}, 6);
    corner = {corner.x + inset, corner.y + inset};
    canvas.box("block", corner, {inner, inner}, 1.5);
    for (size_t axis : {0, 1}) {
      int64_t cells = std::min(grid.axes[axis].block, mostCells);
      for (int64_t cell = 1; cell < cells; ++cell) {
        double at = inner * double(cell) / double(cells);
        Point from{corner.x + (axis ? 0 : at), corner.y + (axis ? at : 0)};
        canvas.line("block", from,
                    {from.x + (axis ? inner : 0), from.y + (axis ? 0 : inner)});
      }
    }
  }

  /// In the gap to the east of a PE, or to its south.
  void drawArrow(StringRef style, Point pe, size_t axis, double lane,
                 bool isOutward) {
    double from = side / 2 + 3, to = pitch - from;
    if (!isOutward)
      std::swap(from, to);
    if (axis == 0)
      canvas.arrow(style, {pe.x + from, pe.y + lane}, {pe.x + to, pe.y + lane});
    else
      canvas.arrow(style, {pe.x + lane, pe.y + from}, {pe.x + lane, pe.y + to});
  }

  void drawLinks(int64_t column, int64_t row) {
    Point pe = centreOf(column, row);
    auto here = positionOf(column, row);
    for (size_t axis : {0, 1}) {
      if (axis == 0 ? column + 1 == grid.width() : row + 1 == grid.height())
        continue;
      bool isOnTree = findings.reduces && (axis == 0 || column == 0);
      if (isOnTree)
        drawArrow("tree", pe, axis, 0, /*isOutward=*/false);
      auto there = positionOf(column + (axis == 0), row + (axis == 1));
      size_t along = grid.fold ? 0 : axis;
      int64_t ahead = there[along] - here[along];
      if (std::abs(ahead) != 1)
        continue;
      double lane = isOnTree ? 10 : 5;
      // Cells from the lower side travel up the axis.
      if (findings.reach[2 * along])
        drawArrow("link", pe, axis, -lane, ahead > 0);
      if (findings.reach[2 * along + 1])
        drawArrow("link", pe, axis, lane, ahead < 0);
    }
  }

  void drawRings() {
    double right = centreOf(columns - 1, 0).x, bottom = centreOf(0, rows - 1).y;
    auto arc = [&](Point from, Point bulge, Point to) {
      canvas.add(
          html(R"(<path class="link ring" d="M{} {}C{} {} {} {} {} {}"/>)",
               from.x, from.y, from.x + bulge.x, from.y + bulge.y,
               to.x + bulge.x, to.y + bulge.y, to.x, to.y),
          {from.x + bulge.x, from.y + bulge.y}, to);
    };
    if (columns > 2)
      arc({side / 2, -2}, {0, -22},
          {right + (columns < grid.width() ? pitch / 2 : 0), -2});
    if (rows > 2)
      arc({-2, side / 2}, {-22, 0},
          {-2, bottom + (rows < grid.height() ? pitch / 2 : 0)});
  }

  const Findings &findings;
  const Grid &grid;
  int64_t columns, rows;
  Canvas canvas;
};

} // namespace

Html report::drawFabric(const Findings &findings) {
  return FabricDrawing(findings).draw();
}

Html report::drawWafer(const Findings &findings) {
  constexpr double scale = 1.0 / 16, leastVisible = 3;
  Target target = *Target::named(findings.options.arch);
  const Grid &grid = findings.lowered.grid;
  Canvas canvas;
  canvas.box("pe", {},
             {scale * double(target.width), scale * double(target.height)});
  canvas.box("cell centre", {},
             {std::max(scale * double(grid.width()), leastVisible),
              std::max(scale * double(grid.height()), leastVisible)});
  return canvas.finish("The PEs in use, on the whole wafer");
}
