// Builtins for the rectangle, its routes and what it exports to the host.

#include "simulator/csl/Builtins.h"

namespace wafer::sim {
namespace {

Value setRectangle(const BuiltinCall &call) {
  Compilation &compilation = call.evaluator.compilation;
  Layout &layout = compilation.layout;
  if (!layout.tiles.empty())
    call.error("@set_rectangle is called once");
  const Target &target = compilation.target;
  unsigned frame = compilation.options.memcpy;
  layout.width =
      call.integer(0, Twine("the width on ") + target.name, 1,
                   target.fabricWidth - frame * (kFrameWest + kFrameEast));
  layout.height = call.integer(1, Twine("the height on ") + target.name, 1,
                               target.fabricHeight - frame * 2 * kFrameRows);
  layout.tiles.resize(size_t(layout.width) * layout.height);
  compilation.rectangleLocation = call.node.location;
  return call.evaluator.nothing();
}

Layout &placedLayout(const BuiltinCall &call) {
  Layout &layout = call.evaluator.compilation.layout;
  if (layout.tiles.empty())
    call.error("@set_rectangle must come before @" + call.node.text);
  return layout;
}

Value getRectangle(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  const Layout &layout = placedLayout(call);
  const CompileOptions &options = e.compilation.options;
  auto number = [&](unsigned value) {
    return Value::known(e.get(ScalarType::U16), value);
  };
  auto size = [&](unsigned width, unsigned height) {
    return e.makeStruct({{"width", number(width)}, {"height", number(height)}});
  };
  return e.makeStruct(
      {{"width", number(layout.width)},
       {"height", number(layout.height)},
       {"fabric", size(options.fabricWidth, options.fabricHeight)},
       {"offsets", size(options.offsetX, options.offsetY)}});
}

Tile &tileOf(const BuiltinCall &call) {
  Layout &layout = placedLayout(call);
  int64_t x = call.integer(0, "x", 0, layout.width - 1);
  int64_t y = call.integer(1, "y", 0, layout.height - 1);
  return layout.tiles[y * layout.width + x];
}

Value setTileCode(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  Tile &tile = tileOf(call);
  if (tile.code)
    call.error("this PE already has its code");
  const SyntaxTree &tree =
      e.compilation.load(call.string(2), call.node.location);
  tile.code = e.compilation.codeFor(
      tree, call.size() == 4 ? call.known(3) : e.makeStruct({}),
      call.node.location);
  e.budget.reward();
  return e.nothing();
}

/// Reads the last two arguments into `colors`, and returns the colour.
unsigned configure(const BuiltinCall &call,
                   std::array<ConfigId, kColors> &colors) {
  Evaluator &e = call.evaluator;
  size_t first = call.size() - 2;
  unsigned color = call.known(first, TypeKind::Color);
  if (color >= (e.compilation.options.memcpy ? kFirstMemcpyColor : kColors))
    call.error(first, "colour " + Twine(color) + " is reserved by memcpy");
  if (colors[color])
    call.error("colour " + Twine(color) + " of this PE is already configured");
  colors[color] = e.compilation.intern(
      readColorConfig(e, color, call.known(first + 1), call.node[first + 1]),
      call.node.location);
  return color;
}

Value setColorConfig(const BuiltinCall &call) {
  configure(call, tileOf(call).colors);
  call.evaluator.budget.reward();
  return call.evaluator.nothing();
}

Value setLocalColorConfig(const BuiltinCall &call) {
  TileProgram &program = *call.evaluator.program;
  program.colorLocations[configure(call, program.colors)] = call.node.location;
  return call.evaluator.nothing();
}

bool isHostScalar(const Type &type) {
  return type.is(TypeKind::Integer) || type.is(TypeKind::Float) ||
         type.is(TypeKind::Bool);
}

size_t findExport(const Layout &layout, StringRef name) {
  return llvm::find_if(layout.exports,
                       [&](const ExportedName &e) { return e.name == name; }) -
         layout.exports.begin();
}

Value exportName(const BuiltinCall &call) {
  Compilation &compilation = call.evaluator.compilation;
  ExportedName name{call.string(0).str()};
  if (findExport(compilation.layout, name.name) < compilation.exports.size())
    call.error("'" + name.name + "' is already exported");
  const Type *type = call.type(1);
  name.isFunction = type->is(TypeKind::Function);
  if (name.isFunction != (call.size() == 2))
    call.error("an exported variable states whether it is mutable, and a "
               "function does not");
  if (name.isFunction) {
    if (type->count() > kMostLaunchArguments)
      call.error(1, "an exported function takes at most " +
                        Twine(kMostLaunchArguments) + " parameters");
    for (const Type::Field &parameter : type->fields) {
      if (!isHostScalar(*parameter.type) || parameter.type->size > 4)
        call.error(1, "the host cannot pass '" + parameter.type->name + "'");
      name.parameters.push_back({"", parameter.type->scalar});
    }
  } else {
    const Type *element = type;
    while (element->is(TypeKind::Pointer) || element->is(TypeKind::Array))
      element = element->element;
    if (!isHostScalar(*element))
      call.error(1, "the host cannot copy '" + type->name + "'");
    name.element = element->scalar;
    name.isMutable = call.known(2, TypeKind::Bool);
  }
  compilation.layout.exports.push_back(std::move(name));
  compilation.exports.push_back({type, call.node.location});
  return call.evaluator.nothing();
}

Value exportSymbol(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  Global *global = e.findGlobal(call.node[0]);
  if (!global)
    call.error(0, "@export_symbol needs the name of a global");
  StringRef name = call.size() == 2 ? call.string(1) : global->node->text;
  size_t index = findExport(e.compilation.layout, name);
  if (index == e.compilation.exports.size())
    call.error("the layout has no @export_name for '" + name + "'");
  ExportedName &exported = e.compilation.layout.exports[index];
  ExportDeclaration &declaration = e.compilation.exports[index];
  ExportedSymbol &symbol = e.code.exports[index];
  if (symbol.kind != ExportedSymbol::Absent)
    call.error("'" + name + "' is already exported");

  Place place = e.place(call.node[0], Access::Read);
  if (place.type != declaration.type)
    call.error("the layout exports '" + name + "' as '" +
               declaration.type->name + "', but it is '" + place.type->name +
               "'");
  declaration.isDefined = true;
  if (exported.isFunction) {
    symbol = {ExportedSymbol::Function, e.instantiate(place.value, call.node)};
    const Node &function = *place.value.unwrap<Global>()->node;
    for (auto [to, from] : llvm::zip(exported.parameters, function[0].from(1)))
      to.name = from->text.str();
    return e.nothing();
  }
  if (exported.isMutable == place.isConst)
    call.error("the layout exports '" + name + "' as " +
               (exported.isMutable ? "mutable, but it is const"
                                   : "immutable, but it is a var"));
  if (place.type->is(TypeKind::Pointer))
    symbol = {place.isConst ? ExportedSymbol::Direct : ExportedSymbol::Indirect,
              unsigned(place.value.bits)};
  else
    symbol = {ExportedSymbol::Direct, unsigned(e.addressOf(call.node[0]).bits)};
  return e.nothing();
}

constexpr Builtin kBuiltins[] = {
    {"set_rectangle", 2, 2, Builtin::InLayout, setRectangle},
    {"get_rectangle", 0, 0, Builtin::Anywhere, getRectangle},
    {"set_tile_code", 3, 4, Builtin::InLayout, setTileCode},
    {"set_color_config", 4, 4, Builtin::InLayout, setColorConfig},
    {"set_local_color_config", 2, 2, Builtin::InComptimeBlock,
     setLocalColorConfig},
    {"export_name", 2, 3, Builtin::InLayout, exportName},
    {"export_symbol", 1, 2, Builtin::InComptimeBlock, exportSymbol},
};

} // namespace

ArrayRef<Builtin> layoutBuiltins() { return kBuiltins; }

} // namespace wafer::sim
