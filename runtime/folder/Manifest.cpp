// Checks a manifest, which users may edit, before any index is made from it.

#include "runtime/folder/Manifest.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wafer {
namespace {

using Across = Manifest::Across;

// Above any wafer, and low enough that no product of them overflows.
constexpr int64_t mostPesAcross = 4096;
constexpr int64_t mostWords = 1 << 14;
constexpr int64_t mostCoordinate = int64_t{1} << 40;

bool within(int64_t value, int64_t least, int64_t most) {
  return least <= value && value <= most;
}

int64_t pesAcross(const Manifest &manifest, Across across) {
  switch (across) {
  case Across::None:
    return 1;
  case Across::X:
    return manifest.width;
  case Across::Y:
    return manifest.height;
  case Across::Line:
    return manifest.width * manifest.height;
  }
  llvm_unreachable("unknown direction");
}

const char *faultOf(const Manifest &manifest, const Manifest::Tiling &tiling) {
  if (!within(tiling.axes.size(), 1, 3) || !within(tiling.steps, 1, INT32_MAX))
    return "needs one to three axes, and a positive number of steps";
  if (manifest.scalars.size() <= tiling.axes.size() || manifest.results.empty())
    return "lacks its scalars or its result";
  for (const TileAxis &axis : tiling.axes)
    if (!within(axis.lower, INT32_MIN, INT32_MAX) ||
        !within(axis.upper, axis.lower, INT32_MAX) ||
        !within(axis.size, 1, axis.upper - axis.lower) ||
        !within(axis.below, 0, axis.size) ||
        !within(axis.above, 0, axis.size - axis.below - 1))
      return "has tiles that do not cover their axis";
  return nullptr;
}

bool matchesTiling(const Manifest &manifest, const Manifest::Axis &axis) {
  auto [tileAxis, lower, upper] = *axis.whole;
  if (!manifest.tiling ||
      !within(tileAxis, 0, std::ssize(manifest.tiling->axes) - 1))
    return false;
  const TileAxis &tiles = manifest.tiling->axes[tileAxis];
  return axis.lower == 0 && axis.upper == tiles.size && tiles.lower <= lower &&
         within(upper, lower, tiles.upper);
}

const char *faultOf(const Manifest &manifest, const Manifest::Axis &axis) {
  if (axis.whole && !matchesTiling(manifest, axis))
    return "has an axis that does not match the tiling";
  if (!within(axis.origin, -mostCoordinate, mostCoordinate) ||
      !within(axis.lower, -mostCoordinate, mostCoordinate) ||
      !within(axis.upper, axis.lower, mostCoordinate))
    return "has an axis whose bounds are reversed or out of range";
  if (!within(axis.stride, -mostWords, mostWords))
    return "has a stride that is out of range";
  if (axis.across == Across::None)
    return nullptr;
  if (!within(axis.block, 1, mostCoordinate))
    return "has a block that is out of range";
  if (axis.lower < axis.upper && (axis.lower < axis.origin ||
                                  (axis.upper - 1 - axis.origin) / axis.block >=
                                      pesAcross(manifest, axis.across)))
    return "has cells outside the rectangle of PEs";
  return nullptr;
}

/// The words that the local indices of `axes`, added to `word`, reach.
const char *claimWords(ArrayRef<Manifest::Axis> axes, int64_t word,
                       BitVector &claimed) {
  if (axes.empty()) {
    if (!within(word, 0, int64_t{claimed.size()} - 1))
      return "has cells outside its array";
    if (claimed.test(word))
      return "has two cells in one word";
    claimed.set(word);
    return nullptr;
  }
  const Manifest::Axis &axis = axes.front();
  bool spread = axis.across != Across::None;
  int64_t end =
      spread ? std::min(axis.upper, axis.lower + axis.block) : axis.upper;
  for (int64_t cell = axis.lower; cell < end; ++cell) {
    int64_t local = cell - axis.origin;
    if (spread)
      local %= axis.block;
    if (const char *fault =
            claimWords(axes.drop_front(), word + local * axis.stride, claimed))
      return fault;
  }
  return nullptr;
}

const char *faultOf(const Manifest &manifest, const Manifest::Field &field) {
  if (!within(field.axes.size(), 1, 3))
    return "must have one to three axes";
  if (!within(field.words, 0, mostWords) ||
      !within(field.offset, -mostCoordinate, mostCoordinate))
    return "does not fit a PE";
  for (Across direction : {Across::X, Across::Y})
    if (count_if(field.axes, [&](const Manifest::Axis &axis) {
          return axis.across == direction || axis.across == Across::Line;
        }) > 1)
      return "has two axes across one direction";
  bool empty = false;
  for (const Manifest::Axis &axis : field.axes) {
    if (const char *fault = faultOf(manifest, axis))
      return fault;
    empty |= axis.lower == axis.upper;
  }
  BitVector claimed(field.words);
  return empty ? nullptr : claimWords(field.axes, field.offset, claimed);
}

Error invalid(const Twine &cause) {
  return createStringError("the manifest's " + cause);
}

} // namespace

ArrayRef<Manifest::Scalar> Manifest::ownScalars() const {
  return ArrayRef(scalars).drop_back(tiling ? tiling->axes.size() + 1 : 0);
}

ArrayRef<Manifest::Result> Manifest::ownResults() const {
  return ArrayRef(results).drop_back(tiling ? 1 : 0);
}

bool Manifest::hasInterfaceOf(const Manifest &other) const {
  auto sameType = [](const auto &a, const auto &b) { return a.type == b.type; };
  auto boundsOf = [](const Axis &axis) {
    return axis.whole ? std::pair(axis.whole->lower, axis.whole->upper)
                      : std::pair(axis.lower, axis.upper);
  };
  auto sameField = [&](const Field &a, const Field &b) {
    return a.type == b.type && llvm::equal(map_range(a.axes, boundsOf),
                                           map_range(b.axes, boundsOf));
  };
  return signature == other.signature &&
         llvm::equal(ownScalars(), other.ownScalars(), sameType) &&
         llvm::equal(ownResults(), other.ownResults(), sameType) &&
         llvm::equal(fields, other.fields, sameField);
}

Error Manifest::verify() const {
  // These two become the name of a directory.
  if (kernel.empty() || kernel[0] == '.' || StringRef(kernel).contains('/'))
    return invalid("kernel name '" + kernel + "' cannot name a folder");
  if (signature.empty() || !all_of(signature, isAlnum))
    return invalid("signature must be letters and digits");
  if (arch != "wse2" && arch != "wse3")
    return invalid("arch is '" + arch + "', not wse2 or wse3");
  if (sdk != "2.10" && sdk != "1.4")
    return invalid("sdk is '" + sdk + "', not 2.10 or 1.4");
  if (!within(width, 1, mostPesAcross) || !within(height, 1, mostPesAcross))
    return invalid("rectangle of " + Twine(width) + " x " + Twine(height) +
                   " PEs is out of range");
  if (const char *fault = tiling ? faultOf(*this, *tiling) : nullptr)
    return invalid(Twine("tiling ") + fault);
  if (shuttle && !within(shuttle->words, 1, mostWords))
    return invalid("shuttle does not fit a PE");
  for (const Field &field : fields)
    if (const char *fault = faultOf(*this, field))
      return invalid("field '" + field.name + "' " + fault);
  return Error::success();
}

} // namespace wafer
