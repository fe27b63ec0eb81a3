// The input is a manifest.json. One that is accepted must be safe to use.

#include "runtime/Placement.h"
#include "test/libfuzzer/Fuzzer.h"
#include <numeric>

using namespace llvm;
using namespace wafer;

static void checkPlacement(const Manifest &manifest,
                           const Manifest::Field &field) {
  constexpr size_t mostWords = 1 << 16;
  CellBox box = wholeBox(field);
  if (!cellCount(box) || cellCount(box) > mostWords)
    return;
  Placement placement(manifest, field, box);
  Region to = placement.destination(), from = placement.source();
  if (to.size() > mostWords)
    return;
  std::vector<uint32_t> cells(cellCount(box)), words(to.size());
  std::iota(cells.begin(), cells.end(), 1);
  placement.scatter(cells, words);

  std::vector<uint32_t> fetched, returned(cells.size());
  for (size_t y = from.y - to.y; y < from.y - to.y + from.height; ++y)
    for (size_t x = from.x - to.x; x < from.x - to.x + from.width; ++x)
      for (size_t word = 0; word < from.words; ++word)
        fetched.push_back(words.at((y * to.width + x) * to.words + word));
  placement.gather(fetched, returned);
  require(returned == cells, "each cell comes back from its own word");
}

void fuzz(StringRef input) {
  std::optional<Manifest> manifest =
      expectedToOptional(Manifest::fromJson(input));
  if (!manifest)
    return;
  std::string text = manifest->toJson();
  std::optional<Manifest> again = expectedToOptional(Manifest::fromJson(text));
  require(again && again->toJson() == text, "a manifest survives being saved");
  for (const Manifest::Field &field : manifest->fields)
    checkPlacement(*manifest, field);
}
