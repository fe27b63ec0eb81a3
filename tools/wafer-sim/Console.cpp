#include "tools/wafer-sim/Console.h"
#include "simulator/Scalar.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <charconv>

using namespace llvm;

namespace wafer::sim {

static SmallVector<StringRef> itemsOf(StringRef list) {
  SmallVector<StringRef> items;
  SplitString(list, items, ", \t\r\n");
  return items;
}

static Expected<uint32_t> parseWord(StringRef text, ScalarType type) {
  if (isFloat(type)) {
    double real = 0;
    if (text.getAsDouble(real))
      return createStringError("'" + text + "' is not a number");
    return fromDouble(type, real);
  }
  int64_t integer = 0;
  if (text.getAsInteger(10, integer) || bytesOf(type) > 4 ||
      wrap(type, integer) != integer ||
      (type == ScalarType::Bool && integer > 1))
    return createStringError("'" + text + "' is not an integer of its type");
  return integer & maskTrailingOnes<uint32_t>(8 * bytesOf(type));
}

static std::string formatElement(ScalarType type, const uint8_t *bytes) {
  int64_t bits = loadScalar(type, bytes);
  if (!isFloat(type))
    return isSigned(type) ? itostr(bits) : utostr(bits);
  char digits[32];
  float real = static_cast<float>(toDouble(type, bits));
  return {digits, std::to_chars(digits, std::end(digits), real).ptr};
}

Expected<const ExportedName &> Console::find(StringRef name,
                                             bool isFunction) const {
  SmallVector<StringRef> others;
  for (const ExportedName &exported : program.exports()) {
    if (exported.isFunction != isFunction)
      continue;
    if (exported.name == name)
      return exported;
    others.push_back(exported.name);
  }
  return createStringError("the layout exports no " +
                           Twine(isFunction ? "function" : "array") + " '" +
                           name + "'; it has " +
                           (others.empty() ? "none" : join(others, ", ")));
}

Error Console::select(StringRef rectangle) {
  SmallVector<StringRef> items = itemsOf(rectangle);
  uint16_t numbers[] = {0, 0, 1, 1};
  bool valid = items.size() == 2 || items.size() == 4;
  for (auto [item, number] : zip(items, numbers))
    valid &= !item.getAsInteger(10, number);
  Rectangle chosen{numbers[0], numbers[1], numbers[2], numbers[3]};
  if (!valid || !chosen.width || !chosen.height ||
      chosen.x + chosen.width > program.width() ||
      chosen.y + chosen.height > program.height())
    return createStringError("'" + rectangle + "' is not X,Y or X,Y,W,H in " +
                             Twine(program.width()) + " x " +
                             Twine(program.height()) + " PEs");
  selected = chosen;
  return Error::success();
}

Error Console::send(StringRef name, StringRef numbers, bool sameForEachPe) {
  Expected<const ExportedName &> array = find(name, /*isFunction=*/false);
  if (!array)
    return array.takeError();
  unsigned bytes = bytesOf(array->element);
  if (bytes != 2 && bytes != 4)
    return createStringError("memcpy moves only 16-bit and 32-bit elements");
  std::vector<uint32_t> given, words;
  for (StringRef item : itemsOf(numbers))
    if (Error error =
            parseWord(item, array->element).moveInto(given.emplace_back()))
      return error;
  size_t pes = size_t{selected.width} * selected.height;
  for (size_t copy = 0; copy < (sameForEachPe ? pes : 1); ++copy)
    append_range(words, given);
  if (words.empty() || words.size() % pes)
    return createStringError(Twine(given.size()) + " numbers for '" + name +
                             "' cannot be shared among " + Twine(pes) + " PEs");
  Transfer transfer{.symbol = name.str(),
                    .rectangle = selected,
                    .elementsPerPe = static_cast<unsigned>(words.size() / pes),
                    .sixteenBit = bytes == 2};
  Expected<CommandId> command = device.queueCopyToDevice(transfer, words);
  return command ? device.wait(*command) : command.takeError();
}

Error Console::set(StringRef assignment) {
  auto [name, numbers] = assignment.split('=');
  return send(name, numbers, /*sameForEachPe=*/true);
}

Error Console::load(StringRef assignment) {
  auto [name, path] = assignment.split('=');
  auto file = MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return createFileError(path, file.getError());
  return send(name, (*file)->getBuffer(), /*sameForEachPe=*/false);
}

Error Console::launch(StringRef call) {
  auto [name, list] = call.split('=');
  Expected<const ExportedName &> function = find(name, /*isFunction=*/true);
  if (!function)
    return function.takeError();
  SmallVector<StringRef> items = itemsOf(list);
  if (items.size() != function->parameters.size())
    return createStringError("'" + name + "' takes " +
                             Twine(function->parameters.size()) +
                             " arguments, not " + Twine(items.size()));
  SmallVector<uint32_t> words;
  for (auto [item, parameter] : zip_equal(items, function->parameters))
    if (Error error =
            parseWord(item, parameter.type).moveInto(words.emplace_back()))
      return error;
  Expected<Counters> counters = device.launch(name, words);
  if (!counters)
    return counters.takeError();
  out << name << ": " << counters->cycles << " estimated cycles, "
      << counters->elementOps << " element operations, " << counters->wavelets
      << " wavelets\n";
  return Error::success();
}

Error Console::print(StringRef request) {
  auto [name, limit] = request.split(':');
  Expected<const ExportedName &> array = find(name, /*isFunction=*/false);
  if (!array)
    return array.takeError();
  size_t most = SIZE_MAX, step = bytesOf(array->element);
  if (!limit.empty() && limit.getAsInteger(10, most))
    return createStringError("'" + limit + "' is not a count");
  for (unsigned y = selected.y; y < selected.y + selected.height; ++y)
    for (unsigned x = selected.x; x < selected.x + selected.width; ++x) {
      Expected<std::vector<uint8_t>> bytes = device.readSymbol(x, y, name);
      if (!bytes)
        return bytes.takeError();
      out << name << " on (" << x << ", " << y << "):";
      for (size_t at = 0; at < std::min(most, bytes->size() / step); ++at)
        out << ' ' << formatElement(array->element, &(*bytes)[at * step]);
      out << '\n';
    }
  return Error::success();
}

} // namespace wafer::sim
