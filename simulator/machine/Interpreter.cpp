// The main thread of a core.

#include "simulator/machine/Machine.h"
#include "simulator/machine/Trace.h"

namespace wafer::sim {

constexpr size_t kDeepestCall = 1024;
/// The cycles between the pauses of a long task.
constexpr Time kStretch = 2048;

uint8_t *Machine::access(Pe &pe, int64_t address, int64_t size, bool isWrite,
                         const Location &location) {
  if (address < TileCode::kFirstAddress ||
      address + size > int64_t(TileCode::kFirstAddress + pe.code->image.size()))
    fault(pe, location,
          "no variable lies at address " + Twine(address) +
              (address < kMemoryBytes ? ""
                                      : "; configuration registers are not "
                                        "implemented in the simulator"));
  if (pe.inFlight)
    checkRace(pe, OperandMemory::ofBytes(address, size), isWrite, location);
  return pe.at(address);
}

void Machine::pushFrame(Pe &pe, int64_t address, const Location &location) {
  if (address <= 0 || size_t(address) >= pe.code->functions.size())
    fault(pe, location, "a call through a pointer to no function");
  const Function &function = pe.code->functions[address];
  if (pe.frames.size() == kDeepestCall)
    fault(pe, location, "the stack overflows in '" + function.name + "'");
  if (function.hasStaticLocals)
    for (const CallFrame &frame : pe.frames)
      if (frame.function == &function)
        fault(pe, location,
              "recursion in a function with local arrays, such as '" +
                  function.name + "', is not implemented in the simulator");
  uint32_t base = 0;
  if (!pe.frames.empty())
    base = pe.frames.back().base + pe.frames.back().function->registers;
  pe.frames.push_back({&function, 0, base});
  if (pe.registers.size() < base + function.registers)
    pe.registers.resize(base + function.registers);
}

static int64_t lengthOf(const Pe &pe, OperandKind kind, Descriptor dsd,
                        const Location &location) {
  return kind == OperandKind::Mem4d ? shapeOf(pe, dsd, location).count()
                                    : dsd.extent;
}

static int64_t elementAddress(const Pe &pe, const Instruction &at,
                              Descriptor dsd, int64_t index,
                              const Location &location) {
  int64_t offset = OperandKind(at.variant) == OperandKind::Mem4d
                       ? shapeOf(pe, dsd, location).offsetOf(index)
                       : index * dsd.stride;
  return dsd.address + offset * bytesOf(at.type);
}

/// Whether other PEs, or operations in flight, can tell when it runs.
static bool dealsWithFabric(const Pe &pe, const Instruction &at) {
  if (at.opcode == Opcode::Vector)
    return pe.code->sites[at.c].settings.async ||
           llvm::any_of(pe.code->sites[at.c].kinds, [](OperandKind kind) {
             return kind >= OperandKind::FabricIn;
           });
  return at.opcode == Opcode::Intrinsic
             ? Intrinsic(at.variant) >= Intrinsic::SetRoutes
             : pe.inFlight;
}

bool Machine::interpret(Pe &pe) {
  const TileCode &code = *pe.code;
  const Function *function;
  const Instruction *next;
  Operands values{nullptr, code.constants.data()};
  auto resume = [&] {
    const CallFrame &frame = pe.frames.back();
    function = frame.function;
    next = &function->code[frame.next];
    values.registers = pe.registers.data() + frame.base;
  };
  auto save = [&](const Instruction *at) {
    pe.frames.back().next = at - function->code.data();
  };
  resume();

  // Each instruction takes the datapath for a cycle; its stalls leave it free.
  Time issued = std::exchange(pe.issued, 0);
  auto chargeIssue = [&] {
    occupy(pe, pe.issuedSince, std::exchange(issued, 0));
  };
  auto waitAt = [&](const Instruction *at) {
    save(at);
    chargeIssue();
    return true;
  };
  const Time pauseAt = std::min(pe.clock + kStretch, deadline);
  auto pause = [&](const Location &location) {
    checkDeadline(pe, pe.clock, location);
    save(next);
    pe.issued = issued;
    return false;
  };

  while (true) {
    const Instruction &at = *next++;
    auto location = [&]() -> const Location & {
      return function->locations[&at - function->code.data()];
    };
    auto give = [&](int64_t value) { values.registers[at.result] = value; };
    auto jump = [&] { next = &function->code[at.result]; };
    if (at.opcode >= Opcode::Vector && isAhead(pe) && dealsWithFabric(pe, at))
      return waitAt(&at);
    pe.clock += at.cycles;
    issued += at.cycles != 0;
    int64_t a = values[at.a];

    switch (at.opcode) {
    case Opcode::Nop:
      break;
    case Opcode::Move:
      give(wrap(at.type, a));
      break;
    case Opcode::Arithmetic: {
      auto op = Arithmetic(at.variant);
      int64_t b = values[at.b];
      if (isFloat(at.type))
        ++pe.elementOps;
      else if (!b && (op == Arithmetic::Divide || op == Arithmetic::Remainder))
        fault(pe, location(), "integer division by zero");
      else if (pe.isWatched && op == Arithmetic::Less)
        loops.see(at, a, b);
      give(applyArithmetic(op, at.type, a, b));
      break;
    }
    case Opcode::Math:
      ++pe.elementOps;
      give(fromDouble(at.type,
                      applyMath(MathFunction(at.variant), toDouble(at.type, a),
                                toDouble(at.type, values[at.b]))));
      break;
    case Opcode::Convert:
      give(convertScalar(at.type, ScalarType(at.variant), a));
      break;

    case Opcode::Load:
      give(loadScalar(at.type,
                      access(pe, a, bytesOf(at.type), false, location())));
      break;
    case Opcode::Store:
      storeScalar(at.type, access(pe, a, bytesOf(at.type), true, location()),
                  values[at.b]);
      break;
    case Opcode::Copy: {
      int64_t size = values[at.c];
      uint8_t *to = access(pe, a, size, true, location());
      if (at.variant)
        std::memset(to, 0, size);
      else
        std::memmove(to, access(pe, values[at.b], size, false, location()),
                     size);
      pe.clock += size / 4 * costs.move32 / kEighths;
      break;
    }
    case Opcode::Index: {
      int64_t index = values[at.b], bound = values[at.c] >> 32;
      if ((index < 0 || index >= bound) && !options.allowOverruns)
        fault(pe, location(),
              "index " + Twine(index) + " is outside '" +
                  code.objects[code.objectAt(a)].name + "'");
      give(a + index * uint32_t(values[at.c]));
      break;
    }
    case Opcode::IndexPointer: {
      int64_t size = values[at.c];
      int64_t address =
          a + std::clamp<int64_t>(values[at.b], INT32_MIN, INT32_MAX) * size;
      // An address may be one past the end.
      checkBounds(pe,
                  {.count = 1,
                   .low = address,
                   .high = address + (at.variant ? 0 : size)},
                  code.objectAt(a), location());
      give(address);
      break;
    }

    case Opcode::Jump:
      jump();
      if (pe.clock > pauseAt)
        return pause(location());
      break;
    case Opcode::JumpIfFalse:
    case Opcode::JumpIfTrue:
      if (bool(a) != (at.opcode == Opcode::JumpIfTrue))
        break;
      jump();
      pe.clock += (next->opcode == Opcode::Return ? costs.branchToReturn
                                                  : costs.takenBranch) -
                  costs.branch;
      break;
    case Opcode::MapPass:
      if (a < values[at.b])
        ++pe.elementOps;
      else
        jump();
      break;
    case Opcode::Call: {
      save(next);
      size_t arguments = pe.frames.back().base + at.b;
      pushFrame(pe, a, location());
      unsigned count =
          std::min<unsigned>(at.c, pe.frames.back().function->registers);
      std::copy_n(pe.registers.data() + arguments, count,
                  pe.registers.data() + pe.frames.back().base);
      checkDeadline(pe, pe.clock, location());
      resume();
      break;
    }
    case Opcode::Return:
      pe.frames.pop_back();
      if (pe.frames.empty()) {
        checkDeadline(pe, pe.clock, location());
        if (pe.isTraced)
          trace->endTask(pe);
        chargeIssue();
        return true;
      }
      resume();
      values.registers[next[-1].result] = a;
      break;
    case Opcode::Assert:
      if (!a)
        fault(pe, location(), "assertion failed");
      break;

    case Opcode::SetBase:
    case Opcode::AddBytes:
    case Opcode::SetLength:
    case Opcode::SetStride:
      give(code.edit(at.opcode, a, values[at.b] * values[at.c]));
      break;
    case Opcode::Length:
      give(std::min(values[at.b], lengthOf(pe, OperandKind(at.variant),
                                           Descriptor::from(a), location())));
      break;
    case Opcode::ElementAddress: {
      Descriptor dsd = Descriptor::from(a);
      int64_t address = elementAddress(pe, at, dsd, values[at.b], location());
      checkBounds(
          pe, {.count = 1, .low = address, .high = address + bytesOf(at.type)},
          dsd.object, location());
      give(address);
      break;
    }
    case Opcode::Vector:
      // Its cycles are instructions that load its DSRs.
      issued += std::max(at.cycles - 1, 0);
      chargeIssue();
      give(startOperation(pe, code.sites[at.c], values));
      pe.issuedSince = pe.clock;
      if (pe.operations[Pe::kMainThread])
        return waitAt(next);
      if (pe.clock > pauseAt)
        return pause(location());
      break;
    case Opcode::LoadDsr:
      loadDsr(pe, code.sites[at.c], values);
      break;
    case Opcode::SetFifoLength: {
      FifoState &fifo = pe.rare().fifos[a];
      (at.variant ? fifo.readLength : fifo.writeLength) = values[at.b];
      break;
    }

    case Opcode::Activate:
      applyAction(pe, Action::Activate, a, location());
      break;
    case Opcode::Unblock:
      applyAction(pe, Action::Unblock, a, location());
      break;
    case Opcode::Block:
      if (a >= kTaskIds)
        fault(pe, location(), "there is no task ID " + Twine(a));
      // An unblocking that came earlier is undone, as on hardware.
      retire(pe, pe.clock);
      pe.blocked |= uint64_t(1) << a;
      break;
    case Opcode::Intrinsic:
      give(
          runIntrinsic(pe, Intrinsic(at.variant), a, values[at.b], location()));
      break;
    }
  }
}

} // namespace wafer::sim
