// The DSD operations, and @load_to_dsr.

#include "simulator/csl/Builtins.h"

namespace wafer::sim {

using enum OperandKind;

OperandKind operandKindOf(const Type &type) {
  switch (type.kind) {
  case TypeKind::Pointer:
    return OperandKind::Pointer;
  case TypeKind::Mem1d:
    return OperandKind::Mem1d;
  case TypeKind::Mem4d:
    return OperandKind::Mem4d;
  case TypeKind::FabricIn:
    return OperandKind::FabricIn;
  case TypeKind::FabricOut:
    return OperandKind::FabricOut;
  case TypeKind::Fifo:
    return OperandKind::Fifo;
  default:
    return type.isDsr() ? OperandKind::Dsr : OperandKind::Scalar;
  }
}

unsigned startCycles(const Evaluator &e, const Value &operand) {
  OperandKind kind = operandKindOf(*operand.type);
  if (kind == Scalar || kind == Dsr || kind == Fifo)
    return 0;
  return operand.isKnown() ? e.costs.constantDescriptor
                           : e.costs.runTimeDescriptor;
}

Value emitSite(const BuiltinCall &call, Opcode opcode, VectorSite site,
               unsigned cycles) {
  Evaluator &e = call.evaluator;
  site.location = e.where(call.node);
  e.code.sites.push_back(site);
  return e.emitValue({.opcode = opcode, .c = Operand(e.code.sites.size() - 1)},
                     e.get(TypeKind::Bool), cycles, call.node);
}

namespace {

bool isFabric(OperandKind kind) {
  return kind == FabricIn || kind == FabricOut;
}

/// Reads `.activate` or `.unblock`.
void readAction(Fields &fields, Action &action, Operand &task) {
  Evaluator &e = fields.evaluator;
  for (auto [name, which] : {std::pair("activate", Action::Activate),
                             {"unblock", Action::Unblock}}) {
    std::optional<Value> value = fields.find(name);
    if (!value)
      continue;
    if (action != Action::None)
      e.error(fields.node, "give '.activate' or '.unblock', not both");
    action = which;
    task = e.operand(taskIdOf(e, *value, which, fields.node), fields.node);
  }
}

Settings readSettings(const BuiltinCall &call, size_t index, bool isDsrLoad) {
  Settings settings;
  if (index == call.size())
    return settings;
  Evaluator &e = call.evaluator;
  const Node &node = call.node[index];
  Fields fields(e, call.value(index), node);
  settings.async = fields.flag("async");
  readAction(fields, settings.onEnd, settings.endTask);
  if (std::optional<Value> value = fields.find("on_control")) {
    Fields inner(e, *value, node);
    readAction(inner, settings.onControl, settings.controlTask);
    if (inner.flag("terminate") && settings.onControl == Action::None)
      settings.onControl = Action::Terminate;
    inner.finish();
  }
  if (e.compilation.isWse3())
    settings.microthread =
        fields.known("ut_id", TypeKind::MicrothreadId).value_or(-1);
  else
    fields.choice("priority", {"high", "medium", "low"});
  if (settings.microthread == 0 && e.compilation.options.memcpy)
    e.warn(node, "memcpy uses microthread 0 in transfers");
  if (isDsrLoad) {
    settings.saveAddress = fields.flag("save_address");
  } else if (std::optional<Value> value = fields.find("index")) {
    if (!value->type->isInteger() || value->type->size > 2)
      e.error(node, "'.index' must be a 16-bit integer");
    if (value->is(TypeKind::ComptimeInt))
      e.knownInteger(*value, node, "'.index'", INT16_MIN, UINT16_MAX);
    settings.hasIndex = true;
    settings.index = e.operand(*value, node);
  }
  fields.finish();
  if (!settings.async &&
      (settings.onEnd != Action::None || settings.onControl != Action::None))
    e.error(node, "only an operation with '.async = true' can activate or "
                  "unblock a task");
  return settings;
}

void checkHasQueue(const BuiltinCall &call, const Value &dsd) {
  if (isFabric(operandKindOf(*dsd.type)) && dsd.isKnown() &&
      Descriptor::from(dsd.bits).queue() == Descriptor::kUnset)
    call.error("the fabric operand of an asynchronous operation needs a queue");
}

/// Integer operations take either sign.
Value scalarOperand(const BuiltinCall &call, size_t i, const Value &value,
                    ScalarType type) {
  Evaluator &e = call.evaluator;
  if (!isFloat(type) && value.is(TypeKind::Integer) &&
      value.type->size == bytesOf(type))
    return value;
  if (!isFloat(type) && value.is(TypeKind::ComptimeInt) && value.bits < 0)
    type = bytesOf(type) == 2 ? ScalarType::I16 : ScalarType::I32;
  return e.coerce(value, e.get(type), call.node[i]);
}

void checkForm(const BuiltinCall &call, const VectorOpInfo &info,
               ArrayRef<Value> values, const VectorSite &site) {
  auto [destination, first, second] = site.kinds;
  bool isValid;
  if (destination == Pointer) {
    const Type &pointer = *values[0].type;
    isValid = info.forms & kPointer && !pointer.isConst && !pointer.isMany &&
              !pointer.element->isAggregate() &&
              pointer.element->size == bytesOf(info.types[0]) &&
              (info.sources == 1 ? isVector(first)
                                 : first == Scalar && isVector(second));
  } else {
    isValid = isVector(destination) && first != Pointer && second != Pointer &&
              (first != Scalar || (info.forms & kFirst && second != Scalar)) &&
              (second != Scalar || info.forms & kSecond);
  }
  if (!isValid)
    call.error("@" + call.node.text + " does not take these kinds of operand");

  if (destination == FabricIn ||
      (destination == Dsr && !values[0].is(TypeKind::DsrDest)))
    call.error(0, "a '" + values[0].type->name + "' cannot be a destination");
  for (size_t i = 1; i < values.size(); ++i)
    if (site.kinds[i] == FabricOut || values[i].is(TypeKind::DsrDest))
      call.error(i, "a '" + values[i].type->name + "' cannot be a source");
  if (first == Fifo && second != None)
    call.error(1, "a FIFO cannot be the first of two sources");
  if (first == FabricIn && second == FabricIn &&
      call.evaluator.compilation.isWse3())
    call.error("on WSE-3 an operation has at most one fabin_dsd");
}

void checkAsync(const BuiltinCall &call, const VectorOpInfo &info,
                const VectorSite &site) {
  if (info.sources == 3 || llvm::is_contained(site.kinds, Scalar) ||
      llvm::is_contained(site.kinds, Pointer))
    call.error("only DSD/DSR operands are allowed for async operations");
  if (llvm::none_of(site.kinds, isFabric) &&
      !llvm::is_contained(site.kinds, Dsr))
    call.error("an asynchronous operation needs a fabric operand");
}

Value vectorOperation(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  const VectorOpInfo &info =
      *llvm::find_if(vectorOps(), [&](const VectorOpInfo &op) {
        return call.node.text == op.name;
      });
  VectorSite site{.op = VectorOp(&info - vectorOps().data())};
  SmallVector<Value, 3> values;
  unsigned cycles = 0;
  for (size_t i = 0; i <= std::min(info.sources, 2U); ++i) {
    Value &value = values.emplace_back(call.value(i));
    site.kinds[i] = operandKindOf(*value.type);
    if (site.kinds[i] == Scalar && i)
      value = scalarOperand(call, i, value, info.types[i]);
    site.operands[i] = e.operand(value, call.node);
    cycles += startCycles(e, value);
  }
  if (info.sources == 3)
    site.scalar = e.operand(call.value(3, e.get(info.types[2])), call.node);
  checkForm(call, info, values, site);
  site.settings = readSettings(call, info.sources + 1, /*isDsrLoad=*/false);
  if (info.sources == 3 && !site.settings.async &&
      llvm::is_contained(site.kinds, FabricIn))
    e.warn(call.node, "no published program gives @" + call.node.text +
                          " a fabin_dsd, so hardware may not take it");
  if (site.settings.async) {
    checkAsync(call, info, site);
    for (const Value &value : values)
      checkHasQueue(call, value);
  }
  return emitSite(call, Opcode::Vector, site, cycles);
}

Value loadToDsr(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  Value dsr = call.known(0), dsd = call.value(1);
  OperandKind kind = operandKindOf(*dsd.type);
  if (!dsr.type->isDsr())
    call.error(0, "expected a DSR, got '" + dsr.type->name + "'");
  if (dsr.bits % kMostDsrsPerFile == 0 && !dsr.is(TypeKind::DsrSrc0) &&
      e.compilation.options.memcpy)
    e.warn(call.node[0], "memcpy uses " + dsr.type->name + " 0 in transfers");
  if (!isVector(kind) || kind == Dsr || kind == Fifo ||
      kind == (dsr.is(TypeKind::DsrDest) ? FabricIn : FabricOut))
    call.error(1, "a '" + dsd.type->name + "' cannot go in a '" +
                      dsr.type->name + "'");
  if (kind == Mem4d && !e.compilation.isSdk14())
    call.error(1, "a mem4d_dsd needs @load_to_dsr_xdsr_sr, which is not "
                  "implemented in the simulator");
  VectorSite site{
      .kinds = {Dsr, kind},
      .operands = {e.operand(dsr, call.node), e.operand(dsd, call.node), kZero},
      .settings = readSettings(call, 2, /*isDsrLoad=*/true),
      .location = e.where(call.node)};
  if (site.settings.async && !isFabric(kind))
    call.error("only a fabric DSD can be loaded as asynchronous");
  if (site.settings.saveAddress && kind != Mem1d)
    call.error("the simulator implements '.save_address' for a mem1d_dsd only");
  if (site.settings.async)
    checkHasQueue(call, dsd);
  if (!e.isComptime()) {
    emitSite(call, Opcode::LoadDsr, site, startCycles(e, dsd));
    return e.nothing();
  }
  if (e.context() != Evaluator::Context::ComptimeBlock || !dsd.isKnown())
    call.error("@load_to_dsr belongs at run time or in a top-level comptime "
               "block");
  e.code.initialDsrs.push_back(e.code.sites.size());
  e.code.sites.push_back(site);
  return e.nothing();
}

constexpr Builtin kBuiltins[] = {
    {"load_to_dsr", 2, 3, Builtin::Anywhere, loadToDsr},
    {"map", 2, ~0U, Builtin::AtRunTime, evaluateMap},
#define VECTOR_OP(Name, builtin, sources, ...)                                 \
  {builtin, (sources) + 1, (sources) + 2, Builtin::AtRunTime, vectorOperation},
#include "simulator/VectorOps.def"
};

} // namespace

ArrayRef<Builtin> vectorBuiltins() { return kBuiltins; }

} // namespace wafer::sim
