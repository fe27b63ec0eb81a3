// Chooses the memory bank at which each array starts.

#include "dialects/Csl/Csl.h"
#include "dialects/Target/Target.h"
#include "lowering/Passes.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Support.h"

namespace wafer {
#define GEN_PASS_DEF_PADBANKSPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

static constexpr int64_t period = Target::bankPeriod;

/// An offset on a PE inside the grid, in the first chunk.
static int64_t usualValueOf(Value offset) {
  if (auto sum = offset.getDefiningOp<arith::AddIOp>())
    return usualValueOf(sum.getLhs()) + usualValueOf(sum.getRhs());
  if (auto product = offset.getDefiningOp<arith::MulIOp>())
    return usualValueOf(product.getLhs()) * usualValueOf(product.getRhs());
  return getConstantIntValue(offset).value_or(0);
}

/// How much a conflict at `op` would cost, against one at another op.
static double weightOf(Operation *op, csl::DsdOp walk) {
  constexpr double unknown = 16;
  double weight = 1;
  for (Value extent : walk.getExtents())
    weight *= double(getConstantIntValue(extent).value_or(unknown));
  while ((op = op->getParentOfType<LoopLikeOpInterface>()))
    weight *= unknown;
  return weight;
}

namespace {

class Banks {
public:
  explicit Banks(csl::ModuleOp module) {
    module.walk([&](csl::BuiltinOp op) {
      if (op.getBuiltin() == csl::Builtin::Fmacs)
        addReads(op);
    });
  }

  /// Moves one array at a time, for as long as that helps.
  const llvm::MapVector<StringAttr, int64_t> &chooseLeads() {
    double least = conflicts();
    for (bool improved = true; std::exchange(improved, false);)
      for (int64_t &lead : llvm::make_second_range(leads))
        for (int64_t other = 0; other < period; ++other) {
          int64_t before = std::exchange(lead, other);
          if (double cost = conflicts(); cost < least) {
            least = cost;
            improved = true;
          } else {
            lead = before;
          }
        }
    return leads;
  }

private:
  void addReads(csl::BuiltinOp op) {
    auto first = op.getSources()[0].getDefiningOp<csl::DsdOp>();
    auto second = op.getSources()[1].getDefiningOp<csl::DsdOp>();
    if (!first || !second)
      return;
    int64_t distance = llvm::mod(usualValueOf(first.getOffset()) -
                                     usualValueOf(second.getOffset()),
                                 period);
    forEachOrigin(first.getBase(), second.getBase(), [&](Value a, Value b) {
      auto one = a.getDefiningOp<csl::AddressOp>();
      auto other = b.getDefiningOp<csl::AddressOp>();
      if (!one || !other || one.getSymbol() == other.getSymbol())
        return;
      std::pair arrays(one.getSymbolAttr().getAttr(),
                       other.getSymbolAttr().getAttr());
      reads[arrays][distance] += weightOf(op, first);
      leads.insert({arrays.first, 0});
      leads.insert({arrays.second, 0});
    });
  }

  double conflicts() const {
    double total = 0;
    for (const auto &[arrays, weights] : reads)
      total += weights[llvm::mod(
          leads.lookup(arrays.second) - leads.lookup(arrays.first), period)];
    return total;
  }

  /// For two arrays: the work that reads both, by how far its offset in the
  /// first is ahead of that in the second.
  llvm::MapVector<std::pair<StringAttr, StringAttr>, std::array<double, period>>
      reads;
  llvm::MapVector<StringAttr, int64_t> leads;
};

} // namespace

/// Where the user has an index of its own the lead goes there, which reads
/// better than a cast.
static void skipLead(csl::AddressOp address, int64_t lead) {
  for (OpOperand &use : llvm::make_early_inc_range(address->getUses())) {
    Operation *user = use.getOwner();
    OpBuilder builder(user);
    if (!isa<csl::DsdOp, csl::LoadOp, csl::StoreOp>(user)) {
      auto moved = cast<csl::AddressOp>(builder.clone(*address));
      moved.setOffset(lead);
      use.set(moved);
      continue;
    }
    OpOperand &index = user->getOpOperand(use.getOperandNumber() + 1);
    index.set(builder.createOrFold<arith::AddIOp>(
        user->getLoc(), index.get(),
        indexConstant(builder, user->getLoc(), lead)));
  }
}

namespace {
struct PadBanks : wafer::impl::PadBanksPassBase<PadBanks> {
  void runOnOperation() override {
    for (auto module : collectOps<csl::ModuleOp>(getOperation())) {
      Banks banks(module);
      const auto &leads = banks.chooseLeads();
      for (auto [name, lead] : leads) {
        auto array = module.lookupSymbol<csl::VarOp>(name);
        array.setLength(array.getLength().value_or(0) + lead);
        array.setLead(lead);
      }
      for (auto address : collectOps<csl::AddressOp>(module))
        if (int64_t lead = leads.lookup(address.getSymbolAttr().getAttr()))
          skipLead(address, lead);
    }
  }
};
} // namespace
