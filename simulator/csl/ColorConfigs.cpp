// Reads the routes, switches and filter of a colour.

#include "simulator/csl/Builtins.h"

namespace wafer::sim {

/// One direction, or a tuple or array of them.
static std::optional<uint8_t> readDirections(Fields &fields, StringRef name) {
  std::optional<Value> value = fields.find(name);
  if (!value)
    return std::nullopt;
  uint8_t mask = 0;
  auto add = [&](const Value &direction) {
    if (!direction.is(TypeKind::Direction) || direction.bits >= kDirections)
      fields.evaluator.error(fields.node, "'." + name + "' needs directions");
    if (mask >> direction.bits & 1)
      fields.evaluator.error(fields.node, "'." + name + "' repeats " +
                                              kDirectionNames[direction.bits]);
    mask |= 1 << direction.bits;
  };
  if (!value->type->isAggregate())
    add(*value);
  for (size_t i = 0; value->elements && i < value->type->count(); ++i)
    add((*value)[i]);
  return mask;
}

Route readRoute(Fields &fields) {
  return {readDirections(fields, "rx").value_or(0),
          readDirections(fields, "tx").value_or(0)};
}

static Route routeFromBits(Evaluator &e, const Value &value, const Node &node) {
  return Route::fromBits(
      e.knownInteger(value, node, "a route", 0, (1 << 2 * kDirections) - 1));
}

/// Changes `route` as a switch position does. False if the position is invalid.
static bool applyPosition(Evaluator &e, const Value &value, Route &route,
                          const Node &node) {
  std::optional<uint8_t> rx, tx;
  if (value.type->isInteger()) {
    Route bits = routeFromBits(e, value, node);
    rx = bits.rx ? std::optional(bits.rx) : std::nullopt;
    tx = bits.tx ? std::optional(bits.tx) : std::nullopt;
  } else {
    Fields fields(e, value, node);
    if (!fields.flag("invalid")) {
      rx = readDirections(fields, "rx");
      tx = readDirections(fields, "tx");
    }
    fields.finish();
  }
  if (rx && tx && !e.compilation.isWse3())
    e.error(node, "on WSE-2 a switch position changes rx or tx, not both");
  if (rx && std::popcount(*rx) != 1)
    e.error(node, "a switch position receives from one direction");
  // WSE-2 keeps one direction there, and no WSE-3 program is known with more.
  if (tx && std::popcount(*tx) > 1)
    e.error(node, "a switch position sends in one direction; keep a multicast "
                  "in the base route");
  route = {rx.value_or(route.rx), tx.value_or(route.tx)};
  return rx || tx;
}

static void readPopMode(Fields &fields, Switches &switches) {
  if (auto mode =
          fields.choice("pop_mode", {"no_pop", "always_pop", "pop_on_advance",
                                     "pop_on_advance_nop"}))
    switches.pop = PopMode(*mode);
}

static void readSwitches(Fields fields, Switches &switches) {
  constexpr StringRef kNames[] = {"pos1", "pos2", "pos3"};
  for (unsigned position = 1; position < 4; ++position) {
    Route &route = switches.routes[position] = switches.routes[position - 1];
    std::optional<Value> value = fields.find(kNames[position - 1]);
    if (value && applyPosition(fields.evaluator, *value, route, fields.node))
      switches.valid |= 1 << position;
  }
  switches.ring = fields.flag("ring_mode");
  switches.position = fields.integer("current_switch_pos", 0, 3);
  if (!(switches.valid >> switches.position & 1))
    fields.evaluator.error(fields.node,
                           "'.current_switch_pos' names an unset position");
  readPopMode(fields, switches);
  fields.finish();
}

static Filter readFilter(Fields fields) {
  Filter filter;
  std::optional<unsigned> kind = fields.choice("kind", {"counter", "range"});
  if (!kind)
    fields.require("kind");
  if (kind == 0) {
    filter.kind = Filter::Counter;
    filter.countData = fields.flag("count_data");
    filter.countControl = fields.flag("count_control");
    filter.initial = fields.integer("init_counter", 0, UINT16_MAX);
    filter.limit = fields.integer("limit1", 0, UINT16_MAX);
    filter.highest = fields.integer("max_counter", 0, UINT16_MAX);
    fields.flag("fast_mode");
  } else {
    filter.kind = Filter::Range;
    filter.lowest = fields.integer("min_idx", 0, UINT16_MAX);
    filter.highest = fields.integer("max_idx", 0, UINT16_MAX);
  }
  fields.finish();
  return filter;
}

ColorConfig readColorConfig(Evaluator &e, unsigned color, const Value &value,
                            const Node &node) {
  ColorConfig config;
  Fields fields(e, value, node);
  Route &base = config.switches.routes[0];
  if (Value routes = fields.require("routes"); routes.type->isInteger()) {
    base = routeFromBits(e, routes, node);
  } else {
    Fields inner(e, routes, node);
    base = readRoute(inner);
    config.swapX = inner.flag("color_swap_x");
    config.swapY = inner.flag("color_swap_y");
    readPopMode(inner, config.switches);
    inner.finish();
  }
  if (std::optional<Value> switches = fields.find("switches"))
    readSwitches(Fields(e, *switches, node), config.switches);
  if (std::optional<Value> filter = fields.find("filter"))
    config.filter = readFilter(Fields(e, *filter, node));
  config.teardown = fields.flag("teardown");
  fields.finish();

  if (!e.compilation.isWse3())
    return config;
  if (std::popcount(base.rx) > 1)
    e.error(node, "on WSE-3 a colour is received from one direction");
  if (config.swapX || config.swapY)
    e.error(node, "WSE-3 cannot swap colours");
  if (config.switches.valid != 1 &&
      !(e.compilation.target.switchableColors >> color & 1))
    e.error(node, "on WSE-3 colour " + Twine(color) + " has no switches");
  return config;
}

} // namespace wafer::sim
