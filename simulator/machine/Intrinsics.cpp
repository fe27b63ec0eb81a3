// What the simulator's libraries ask of the machine.

#include "simulator/machine/Machine.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

namespace wafer::sim {

void Machine::print(Pe &pe, StringRef text) {
  std::string &line = pe.rare().line;
  for (char c : text) {
    if (c != '\n') {
      line += c;
      continue;
    }
    if (progress)
      progress->clear();
    if (options.print)
      options.print(pe.clock, pe.x, pe.y, line);
    line.clear();
  }
}

void Machine::reconfigure(Pe &pe, Intrinsic intrinsic, int64_t color,
                          Route route, Location location) {
  Channel *channel = pe.channel(color);
  if (!channel || !channel->isTornDown)
    fault(pe, location,
          "colour " + Twine(color) + " is reconfigured while not torn down");
  Switches &switches = channel->switches;
  Route &base = switches.routes[0];
  Route changed = {route.rx ? route.rx : base.rx,
                   route.tx ? route.tx : base.tx};
  switch (intrinsic) {
  case Intrinsic::SetRoutes:
    base = changed;
    break;
  case Intrinsic::SetSwitch:
    switches.routes[1] = changed;
    switches.valid |= 2;
    break;
  case Intrinsic::ClearSwitches:
    switches.valid = 1;
    break;
  case Intrinsic::ResetSwitchPosition:
    switches.position = 0;
    break;
  default:
    channel->isTornDown = false;
    channel->clock = std::max(channel->clock, pe.clock);
    schedule(*channel);
    settle();
  }
}

/// `format` is the least number of digits, above a byte that holds the radix.
static std::string formatInteger(uint64_t value, unsigned format) {
  std::string digits =
      llvm::toString(llvm::APInt(64, value), format & 0xff, /*Signed=*/false);
  size_t width = std::max<size_t>(format >> 8, digits.size());
  return std::string(width - digits.size(), '0') + digits;
}

/// As @random16 is documented: 128 steps of x^23 + x^18 + 1.
static uint32_t advanceLfsr(uint32_t state) {
  for (unsigned step = 0; step < 128; ++step)
    state = state << 1 | ((state >> 22 ^ state >> 17) & 1);
  return state;
}

int64_t Machine::runIntrinsic(Pe &pe, Intrinsic intrinsic, int64_t a, int64_t b,
                              Location location) {
  switch (intrinsic) {
  case Intrinsic::UnblockCommands: {
    std::scoped_lock lock(sharing);
    if (std::exchange(pe.commandsBlocked, false))
      pe.commandEnd = pe.clock;
    else if (!strayUnblock || &pe < strayUnblock->first)
      strayUnblock = {&pe, location};
    lastUnblock = std::max(lastUnblock, pe.clock);
    break;
  }
  case Intrinsic::CoordinateX:
    return pe.x;
  case Intrinsic::CoordinateY:
    return pe.y;
  case Intrinsic::EnableClock:
    pe.counterStart = pe.clock;
    pe.counterStop = kNever;
    break;
  case Intrinsic::DisableClock:
    pe.counterStop = std::min(pe.counterStop, pe.clock);
    break;
  case Intrinsic::ReadClock: {
    constexpr unsigned kCounterBytes = 6;
    Time count = std::min(pe.counterStop, pe.clock) - pe.counterStart;
    std::memcpy(access(pe, a, kCounterBytes, true, location), &count,
                kCounterBytes);
    break;
  }
  case Intrinsic::Random:
    return uint16_t(std::exchange(pe.random, advanceLfsr(pe.random)));
  case Intrinsic::SeedRandom:
    pe.random = a ? a : 1;
    break;
  case Intrinsic::PrintString:
    print(pe, pe.code->strings[a]);
    break;
  case Intrinsic::PrintInteger:
    print(pe, formatInteger(a, b));
    break;
  case Intrinsic::PrintFloat:
    print(pe, std::to_string(toDouble(ScalarType::F32, a)));
    break;
  default:
    reconfigure(pe, intrinsic, a, Route::fromBits(b), location);
  }
  return 0;
}

} // namespace wafer::sim
