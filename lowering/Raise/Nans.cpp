// `most = most > x ? most : x` takes a NaN and replaces it at the next cell, so
// it ends as the maximum of what follows the last NaN. A sum shows whether
// there is one, and only then does EmitFolds.cpp look for it.

#include "lowering/Raise/Evaluator.h"

using namespace llvm;

namespace wafer::raising {

const Term *Evaluator::refuseOrderOfNans() {
  return fail(
      refuse(terms.location,
             "what this minimum or maximum makes of a NaN depends on an order "
             "of cells that the wafer cannot follow here; write it with fmin "
             "or fmax, or as 'x > most ? x : most'"));
}

void Evaluator::addUpdates(
    Contribution &extreme,
    ArrayRef<std::pair<const Term *, const Term *>> updates) {
  using enum Contribution::Kind;
  const Term *zero = terms.constant(ScalarType::F32, 0), *sum = nullptr;
  for (auto [value, runs] : updates) {
    Update update{&extreme, nullptr};
    if (updates.size() > 1)
      update.value = contribute(extreme.kind, value, value)->contribution;
    // Infinities of both signs would add up to a NaN too.
    const Term *size = value->is(Opcode::Abs)
                           ? value
                           : terms.apply(Opcode::Abs, value->type, value);
    if (size->type == ScalarType::F64)
      size = terms.apply(Opcode::FloatTruncate, ScalarType::F32, size);
    sum = sum ? terms.binary(Opcode::FloatAdd, sum, size) : size;
    if (runs->constant() != 1 || guard->constant() != 1)
      update.ran =
          contribute(Sum,
                     terms.select(runs,
                                  terms.constant(ScalarType::F32,
                                                 floatWord(ScalarType::F32, 1)),
                                  zero),
                     zero)
              ->contribution;
    extreme.updates.push_back(update);
  }
  extreme.nanSum = contribute(Sum, sum, zero)->contribution;
}

const Term *Evaluator::findNans(ArrayRef<Contribution *> chain,
                                const Term *initial) {
  size_t depth = chain.front()->moments.size();
  int64_t weight = 1;
  for (const Contribution *part : chain) {
    if (!part->nanSum || part->moments.size() != depth ||
        any_of(part->moments, [](Moment moment) {
          return moment.counter && moment.counter->isTile;
        }))
      return refuseOrderOfNans();
    weight = std::max<int64_t>(weight, part->updates.size());
  }

  // Each level of the loops is two digits: the place in the text, and the
  // counter.
  std::vector<Linear> positions(chain.size());
  for (size_t level = depth; level-- > 0;) {
    std::set<int64_t> orders;
    std::vector<Linear> counters(chain.size());
    std::optional<Range> all;
    for (auto [part, counted] : zip(chain, counters)) {
      auto [order, counter] = part->moments[level];
      orders.insert(order);
      if (counter)
        counted.add(counter->linear, counter->countsDown ? -1 : 1);
      all = counted.range()->hull(all.value_or(*counted.range()));
    }
    int64_t extent = all->high - all->low + 1;
    for (auto [part, counted, position] : zip(chain, counters, positions)) {
      counted.constant =
          std::distance(orders.begin(),
                        orders.find(part->moments[level].order)) *
              extent -
          all->low;
      position.add(counted, weight);
    }
    if (MulOverflow<int64_t>(weight, extent * orders.size(), weight) ||
        weight > INT32_MAX)
      return fail(
          refuseSizes(terms.location,
                      "this minimum or maximum has more cells than the wafer "
                      "can number to find a NaN; write it with fmin or fmax"));
  }

  const Term *sum = terms.constant(ScalarType::F32, 0);
  for (auto [part, position] : zip(chain, positions)) {
    sum = fold(sum, part->nanSum);
    for (Update &update : part->updates) {
      update.position = terms.fromLinear(position, ScalarType::I32);
      ++position.constant;
    }
  }
  sum = assignScalar(sum);
  return terms.test(Opcode::Or, terms.test(Opcode::FloatNotEqual, sum, sum),
                    terms.test(Opcode::FloatNotEqual, initial, initial));
}

} // namespace wafer::raising
