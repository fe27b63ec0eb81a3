#include "lowering/Options.h"
#include "dialects/Target/Target.h"
#include "lowering/Print/Print.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wafer;

static Error badExtent() {
  return createStringError("a fabric or a block has two positive numbers");
}

Error LoweringOptions::setExtents(ArrayRef<int64_t> mostPes,
                                  ArrayRef<int64_t> cellsPerPe) {
  for (auto [extent, numbers] :
       {std::pair(&fabric, mostPes), std::pair(&block, cellsPerPe)}) {
    if (numbers.size() == 2)
      *extent = {numbers[0], numbers[1]};
    else if (!numbers.empty())
      return badExtent();
  }
  return verify();
}

Error LoweringOptions::verify() const {
  if (!Target::named(arch))
    return createStringError("the wafer is wse2 or wse3, not '" + arch + "'");
  if (!sdkNamed(sdk))
    return createStringError("the SDK is 2.10 or 1.4, not '" + sdk + "'");
  for (std::optional<Extent> extent : {fabric, block})
    if (extent && (extent->x < 1 || extent->y < 1))
      return badExtent();
  if (!is_contained(exchangeNames, exchange))
    return createStringError("the exchange is one of " +
                             join(ArrayRef(exchangeNames), ", ") + ", not '" +
                             exchange + "'");
  for (const std::string &name : disabled)
    if (!is_contained(optimisationNames, name))
      return createStringError("there is no optimisation '" + name +
                               "'; there are " +
                               join(ArrayRef(optimisationNames), ", "));
  return Error::success();
}
