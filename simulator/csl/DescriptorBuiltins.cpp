// Builtins that make and edit DSDs, FIFOs and DSRs.

#include "simulator/csl/Builtins.h"

namespace wafer::sim {
namespace {

/// Applies one of the instructions that edit a descriptor, now if it can.
Value edit(const BuiltinCall &call, Opcode opcode, const Value &dsd,
           const Value &argument, int64_t scale = 1) {
  Evaluator &e = call.evaluator;
  if (!dsd.isKnown() || !argument.isKnown())
    return e.emitValue({.opcode = opcode,
                        .a = e.operand(dsd, call.node),
                        .b = e.operand(argument, call.node),
                        .c = e.constant(scale)},
                       dsd.type, e.costs.descriptorEdit, call.node);
  return Value::known(dsd.type,
                      e.code.edit(opcode, dsd.bits, argument.bits * scale));
}

/// A field of a descriptor: any integer that fits if it is known.
Value fieldValue(const BuiltinCall &call, Value value, ScalarType type,
                 const Twine &what) {
  Evaluator &e = call.evaluator;
  if (value.type->isTuple() && value.elements) {
    if (value.type->count() != 1)
      call.error("a mem1d_dsd has one dimension; use a mem4d_dsd");
    value = Value(value[0]);
  }
  if (value.isKnown()) {
    unsigned bits = 8 * bytesOf(type);
    e.knownInteger(value, call.node, what,
                   isSigned(type) ? llvm::minIntN(bits) : 0,
                   isSigned(type) ? llvm::maxIntN(bits) : llvm::maxUIntN(bits));
  }
  return e.coerce(value, e.get(type), call.node);
}

int64_t elementBytes(const BuiltinCall &call, const Type *type) {
  if (type->is(TypeKind::Array))
    type = type->element;
  if ((!type->is(TypeKind::Integer) && !type->is(TypeKind::Float)) ||
      (type->size != 2 && type->size != 4))
    call.error("the elements of a DSD are 16-bit or 32-bit numbers, not '" +
               type->name + "'");
  return type->size;
}

int64_t pointeeBytes(const BuiltinCall &call, const Value &pointer) {
  if (!pointer.is(TypeKind::Pointer))
    call.error("a base address must be a pointer, not '" + pointer.type->name +
               "'");
  return elementBytes(call, pointer.type->element);
}

SmallVector<int64_t, 4> readTuple(const BuiltinCall &call, const Value &value,
                                  const Twine &what, int64_t lowest,
                                  int64_t highest) {
  if (!value.type->isTuple() || !value.elements || !value.type->count() ||
      value.type->count() > 4)
    call.error(what + " of a mem4d_dsd is a tuple of one to four integers");
  SmallVector<int64_t, 4> numbers;
  for (const Value &element : *value.elements)
    numbers.push_back(call.evaluator.knownInteger(
        element, call.node, what + " of a mem4d_dsd", lowest, highest));
  return numbers;
}

uint16_t internShape(const BuiltinCall &call, const Value &extent,
                     const std::optional<Value> &stride) {
  auto extents = readTuple(call, extent, "the extent", 0, UINT16_MAX);
  auto strides =
      stride ? readTuple(call, *stride, "the stride", INT16_MIN, INT16_MAX)
             : SmallVector<int64_t, 4>(extents.size(), 1);
  if (strides.size() != extents.size())
    call.error("a mem4d_dsd has as many strides as extents");

  Shape shape{.rank = unsigned(extents.size())};
  int64_t rewound = 0, count = 1;
  for (unsigned d = 0; d < shape.rank; ++d) {
    shape.extents[d] = extents[shape.rank - 1 - d];
    if ((count *= std::max(shape.extents[d], 1)) > INT32_MAX)
      call.error("the simulator takes at most 2^31 elements in a mem4d_dsd");
    shape.steps[d] = strides[d] + rewound;
    rewound += shape.steps[d] * std::max(shape.extents[d] - 1, 0);
  }
  std::vector<Shape> &shapes = call.evaluator.code.shapes;
  size_t index = llvm::find(shapes, shape) - shapes.begin();
  if (index > UINT16_MAX)
    call.error("the simulator takes at most 65536 shapes of mem4d_dsd");
  if (index == shapes.size())
    shapes.push_back(shape);
  return index;
}

Value getMemoryDsd(const BuiltinCall &call, const Type *type, Fields &fields) {
  Evaluator &e = call.evaluator;
  std::optional<Fields> sugar;
  if (std::optional<Value> access = fields.find("tensor_access")) {
    sugar.emplace(e, e.requireKnown(*access, call.node), call.node);
    for (StringRef name : {"base_address", "offset", "stride", "extent"})
      if (fields.find(name))
        call.error("'." + name + "' cannot be mixed with '.tensor_access'");
  }
  Fields &access = sugar ? *sugar : fields;
  Value base = access.require("base_address");
  int64_t size = pointeeBytes(call, base);
  Value extent = access.require("extent");
  std::optional<Value> stride = access.find("stride");
  std::optional<Value> offset = access.find("offset");

  Descriptor start{.stride = 1};
  if (fields.flag("wavelet_index_offset"))
    start.flags = Descriptor::kIndexOffset;
  access.finish();
  if (type->is(TypeKind::Mem4d))
    start.extent = internShape(call, extent, stride);

  struct Edit {
    Opcode opcode;
    Value argument;
  };
  SmallVector<Edit, 3> edits;
  if (type->is(TypeKind::Mem1d)) {
    edits.push_back({Opcode::SetLength,
                     fieldValue(call, extent, ScalarType::U16, "the extent")});
    if (stride)
      edits.push_back(
          {Opcode::SetStride, fieldValue(call, *stride, ScalarType::I8,
                                         "the stride of a mem1d_dsd")});
  }
  edits.push_back({Opcode::SetBase, base});
  // What is known goes first, so that it folds.
  std::ranges::partition(
      edits, [](const Edit &each) { return each.argument.isKnown(); });
  Value dsd = Value::known(type, start.bits());
  for (const Edit &each : edits)
    dsd = edit(call, each.opcode, dsd, each.argument);
  if (!offset ||
      (offset->isKnown() && offset->type->isInteger() && !offset->bits))
    return dsd;
  return edit(call, Opcode::AddBytes, dsd,
              fieldValue(call, *offset, ScalarType::I16, "the offset"), size);
}

Value getFabricDsd(const BuiltinCall &call, const Type *type, Fields &fields) {
  Evaluator &e = call.evaluator;
  const Compilation &compilation = e.compilation;
  bool isInput = type->is(TypeKind::FabricIn);
  std::optional<int64_t> color = fields.known("fabric_color", TypeKind::Color);
  std::optional<int64_t> queue =
      isInput ? fields.known("input_queue", TypeKind::InputQueue)
              : fields.known("output_queue", TypeKind::OutputQueue);
  if (compilation.isWse3() && !queue)
    fields.require(isInput ? "input_queue" : "output_queue");
  if (compilation.isSdk14() || (!compilation.isWse3() && (!isInput || !queue)))
    fields.require("fabric_color");
  if (color && *color >= kColors)
    call.error("there is no colour " + Twine(*color));
  if (color && queue && !compilation.isSdk14() &&
      (compilation.isWse3() || isInput))
    e.warn(call.node, "'.fabric_color' is ignored: the queue gives the colour");

  Descriptor start;
  start.address = color.value_or(Descriptor::kUnset) |
                  queue.value_or(Descriptor::kUnset) << 8;
  if (fields.choice("simd_mode", {"simd_32", "simd_64", "simd_32_or_64"}))
    start.flags |= Descriptor::kSimd;
  if (isInput && compilation.isWse3())
    fields.choice("priority", {"high", "medium", "low"});
  for (auto [name, flag] : {std::pair("control", Descriptor::kControl),
                            {"advance_switch", Descriptor::kAdvanceSwitch},
                            {"wavelet_index_offset", Descriptor::kIndexOffset}})
    if (!isInput && fields.flag(name))
      start.flags |= flag;
  return edit(call, Opcode::SetLength, Value::known(type, start.bits()),
              fieldValue(call, fields.require("extent"), ScalarType::U16,
                         "the extent"));
}

Value getDsd(const BuiltinCall &call) {
  const Type *type = call.type(0);
  if (type->kind < TypeKind::Mem1d || type->kind > TypeKind::FabricOut)
    call.error(0, "expected a DSD type, got '" + type->name + "'");
  Fields fields(call.evaluator, call.value(1), call.node);
  Value dsd = type->kind <= TypeKind::Mem4d ? getMemoryDsd(call, type, fields)
                                            : getFabricDsd(call, type, fields);
  fields.finish();
  return dsd;
}

Value firstArgument(const BuiltinCall &call, ArrayRef<TypeKind> kinds) {
  Value dsd = call.value(0);
  if (!llvm::is_contained(kinds, dsd.type->kind))
    call.error(0, "@" + call.node.text + " does not apply to '" +
                      dsd.type->name + "'");
  return dsd;
}

/// An array, or a pointer.
Value arrayArgument(const BuiltinCall &call, size_t i) {
  Evaluator &e = call.evaluator;
  Value pointer = e.typeOf(call.node[i])->is(TypeKind::Array)
                      ? e.addressOf(call.node[i])
                      : call.value(i);
  pointeeBytes(call, pointer);
  return pointer;
}

Value setBaseAddress(const BuiltinCall &call) {
  Value dsd = firstArgument(call, {TypeKind::Mem1d, TypeKind::Mem4d});
  return edit(call, Opcode::SetBase, dsd, arrayArgument(call, 1));
}

Value incrementOffset(const BuiltinCall &call) {
  Value dsd = firstArgument(call, {TypeKind::Mem1d, TypeKind::Mem4d});
  Value offset = call.value(1, call.evaluator.get(ScalarType::I16));
  return edit(call, Opcode::AddBytes, dsd, offset,
              elementBytes(call, call.type(2)));
}

Value setLength(const BuiltinCall &call) {
  Value dsd = firstArgument(
      call, {TypeKind::Mem1d, TypeKind::FabricIn, TypeKind::FabricOut});
  return edit(call, Opcode::SetLength, dsd,
              call.value(1, call.evaluator.get(ScalarType::U16)));
}

Value setStride(const BuiltinCall &call) {
  Value dsd = firstArgument(call, {TypeKind::Mem1d});
  return edit(call, Opcode::SetStride, dsd,
              call.value(1, call.evaluator.get(ScalarType::I8)));
}

Value allocateFifo(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  if (e.context() != Evaluator::Context::Initializer)
    call.error("@allocate_fifo must initialise a global const");
  Value buffer = e.requireKnown(arrayArgument(call, 0), call.node[0]);
  Fifo fifo{e.code.objectAt(buffer.bits)};
  if (buffer.type->isConst || !fifo.object)
    call.error(0, "the buffer of a FIFO must be a global var");
  if (call.size() == 2) {
    Fields fields(e, call.known(1), call.node);
    for (auto [name, id] : {std::pair("activate_push", &fifo.activateOnPush),
                            {"activate_pop", &fifo.activateOnPop}}) {
      if (std::optional<Value> task = fields.find(name)) {
        *id = taskIdOf(e, *task, Action::Activate, call.node).bits;
        e.activations[*id] = call.node.location;
      }
    }
    fields.finish();
  }
  e.code.fifos.push_back(fifo);
  return Value::known(e.get(TypeKind::Fifo), e.code.fifos.size() - 1);
}

template <bool IsRead>
Value setFifoLength(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  Operand fifo = e.constant(call.known(0, TypeKind::Fifo));
  e.emit({.opcode = Opcode::SetFifoLength,
          .variant = IsRead,
          .a = fifo,
          .b = e.operand(call.value(1, e.get(ScalarType::U16)), call.node)},
         e.costs.descriptorEdit, call.node);
  return e.nothing();
}

Value getDsr(const BuiltinCall &call) {
  const Type *type = call.type(0);
  if (!type->isDsr())
    call.error(0, "expected a DSR type, got '" + type->name + "'");
  unsigned file = unsigned(type->kind) - unsigned(TypeKind::DsrDest);
  return Value::known(
      type,
      file * kMostDsrsPerFile +
          call.integer(1, "a DSR", 0,
                       call.evaluator.compilation.target.dsrsPerFile - 1));
}

constexpr Builtin kBuiltins[] = {
    {"get_dsd", 2, 2, Builtin::Anywhere, getDsd},
    {"set_dsd_base_addr", 2, 2, Builtin::Anywhere, setBaseAddress},
    {"increment_dsd_offset", 3, 3, Builtin::Anywhere, incrementOffset},
    {"set_dsd_length", 2, 2, Builtin::Anywhere, setLength},
    {"set_dsd_stride", 2, 2, Builtin::Anywhere, setStride},
    {"allocate_fifo", 1, 2, Builtin::Anywhere, allocateFifo},
    {"set_fifo_read_length", 2, 2, Builtin::AtRunTime, setFifoLength<true>},
    {"set_fifo_write_length", 2, 2, Builtin::AtRunTime, setFifoLength<false>},
    {"get_dsr", 2, 2, Builtin::Anywhere, getDsr},
};

} // namespace

ArrayRef<Builtin> descriptorBuiltins() { return kBuiltins; }

} // namespace wafer::sim
