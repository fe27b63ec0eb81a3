// Loops over cells. The body is evaluated once for a whole range of the
// counter. Where a condition on position or a wrapped index is not the same all
// through that range, the range is cut there and each piece evaluated apart, so
// that boundaries become thin boxes with constant offsets.

#include "lowering/Raise/Evaluator.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace wafer::raising {

using Kind = Term::Kind;

/// The counter that moves `linear` most, if it depends on counters alone.
static std::pair<const Term *, int64_t> leadingCounter(const Linear &linear) {
  std::pair<const Term *, int64_t> best{nullptr, 0};
  for (auto entry : linear.atoms) {
    if (entry.first->kind != Kind::Counter || entry.first->isTile)
      return {nullptr, 0};
    if (entry.first->extent() > 1 &&
        std::abs(entry.second) > std::abs(best.second))
      best = entry;
  }
  return best;
}

/// The first value of `counter` at which the monotonic `classify` changes.
static int64_t firstChange(const Term *counter, int64_t from,
                           function_ref<int64_t(int64_t)> classify) {
  int64_t kind = classify(from);
  return *llvm::partition_point(
      llvm::seq(from, counter->range.high + 2), [&](int64_t value) {
        return value <= counter->range.high && classify(value) == kind;
      });
}

const Term *Evaluator::compareOnCells(Opcode opcode, const Term *a,
                                      const Term *b) {
  const Term *result = terms.test(opcode, a, b);
  if (result->kind != Kind::Operation || stopped())
    return result;
  Linear gap = b->linear;
  gap.add(a->linear, -1);
  auto [counter, coefficient] = leadingCounter(gap);
  if (!counter)
    return result;
  gap.add(counter->linear, -coefficient);
  std::optional<Range> rest = gap.range();
  if (!rest || !narrowRange.contains(*rest) ||
      std::abs(coefficient) > narrowRange.high)
    return result;

  // -1 or 1 where the gap is certainly to one side, and 0 in between.
  bool isEquality = opcode == Opcode::Equal || opcode == Opcode::NotEqual;
  bool isStrict = opcode == Opcode::Less || opcode == Opcode::LessUnsigned;
  auto side = [&](int64_t value) -> int64_t {
    int64_t low = rest->low + coefficient * value,
            high = rest->high + coefficient * value;
    if (isEquality)
      return (low > 0) - (high < 0);
    return (low >= isStrict) - (high < isStrict);
  };
  int64_t start = counter->range.low,
          change = firstChange(counter, start, side);
  int64_t unsure = side(start) == 0 ? start : change;
  int64_t width = unsure <= counter->range.high && side(unsure) == 0
                      ? firstChange(counter, unsure, side) - unsure
                      : 0;
  // A diagonal or a circle stays a condition in the body.
  if (width <= 2 && (width > 0 || change <= counter->range.high))
    split = Split{counter, side(start) == 0 ? start + 1 : change};
  return result;
}

void Evaluator::splitDivision(const Term *division) {
  bool isMask = division->is(Opcode::And) && division->type != ScalarType::I1;
  if ((!division->is(Opcode::Div) && !division->is(Opcode::Rem) && !isMask) ||
      stopped())
    return;
  const Term *dividend = division->operands[0];
  int64_t divisor = division->operands[1]->constant().value_or(-1) + isMask;
  auto [counter, coefficient] = leadingCounter(dividend->linear);
  if (divisor < 2 || (isMask && !llvm::isPowerOf2_64(divisor)) || !counter ||
      std::abs(coefficient) != 1 || dividend->extent() != counter->extent())
    return;

  constexpr int64_t mostWraps = 2, narrowestRow = 4;
  int64_t wraps = llvm::divideFloorSigned(dividend->range.high, divisor) -
                  llvm::divideFloorSigned(dividend->range.low, divisor);
  if (wraps > 0 && wraps <= mostWraps) {
    int64_t first =
        coefficient > 0 ? dividend->range.low : dividend->range.high;
    split = Split{
        counter, firstChange(counter, counter->range.low, [&](int64_t value) {
          return llvm::divideFloorSigned(
              first + coefficient * (value - counter->range.low), divisor);
        })};
  } else if (wraps > 0 && hints.cutsAtDivisions && divisor >= narrowestRow &&
             !isMask) {
    std::set<int64_t> &pitches = hints.pitches[counter->owner];
    restarts = pitches.insert(divisor * counter->word).second;
    hints.hasCutAtDivision = true;
  }
}

/// A mirrored boundary, as in `u[-k] = u[k]`, has constant offsets cell by cell.
void Evaluator::splitMirrored(const Term *offset) {
  constexpr int64_t widest = 8;
  for (auto [atom, coefficient] : offset->linear.atoms)
    if (atom->isCounter() && coefficient < 0 && !atom->isTile &&
        atom->extent() > 1 && atom->extent() <= widest && !stopped())
      split = Split{atom, atom->range.low + 1};
}

/// If the bounds follow a tile's counter and the tiles adjoin, the loop takes
/// them all at once, and that counter leaves the domain.
bool Evaluator::mergeTiles(CellLoop &loop) {
  auto tiles =
      findTerms(loop.lower, [](const Term *term) { return term->isTile; });
  if (tiles.size() != 1 || loop.step != 1 ||
      !llvm::is_contained(domain, tiles[0]))
    return false;
  std::optional<Span> whole;
  for (int64_t tile = tiles[0]->range.low; tile <= tiles[0]->range.high;
       ++tile) {
    Assignment known = {{tiles[0], tile}};
    std::optional<Word> lower = raising::evaluate(loop.lower, known),
                        upper = raising::evaluate(loop.upper, known);
    if (!lower || !upper || (whole && *lower < *upper && *lower != whole->end))
      return false;
    if (*lower < *upper)
      whole = Span{whole ? whole->begin : *lower, *upper};
  }
  loop.lower = terms.constant(loop.lower->type, whole.value_or(Span()).begin);
  loop.upper = terms.constant(loop.lower->type, whole.value_or(Span()).end);
  llvm::erase(domain, tiles[0]);
  return true;
}

Evaluator::Values Evaluator::evaluatePiece(const CellLoop &loop,
                                           ArrayRef<const Term *> counters,
                                           const Values &carried) {
  using enum Opcode;
  scf::ForOp op = loop.op;
  ScalarType type = loop.lower->type;
  llvm::SaveAndRestore outerDomain(domain);
  llvm::SaveAndRestore outerMoments(moments);
  llvm::SaveAndRestore unguarded(guard);
  Linear position;
  for (auto [counter, pitch] : llvm::zip(counters, loop.pitches)) {
    position.add(counter->linear, loop.countsDown ? -pitch : pitch);
    domain.push_back(counter);
    moments.push_back({0, counter});
  }

  terms.location = op.getLoc();
  const Term *index = terms.fromLinear(position, type);
  const Term *step = terms.constant(type, loop.step);
  if (counters[0]->isTile) {
    index = terms.binary(Add, loop.lower, terms.binary(Mul, index, step));
  } else {
    auto require = [&](const Term *condition) {
      guard = terms.test(And, guard, condition);
    };
    // The test of the step covers a start that moves by less than a step.
    if (loop.lower->extent() > loop.step ||
        index->range.low < loop.lower->range.low)
      require(compareOnCells(LessEqual, loop.lower, index));
    require(compareOnCells(Less, index, loop.upper));
    if (loop.step > 1) {
      const Term *moved =
          terms.binary(Sub, terms.binary(Add, index, step), loop.lower);
      require(terms.test(
          Equal, terms.constant(type, 0),
          llvm::isPowerOf2_64(loop.step)
              ? terms.binary(And, moved, terms.constant(type, loop.step - 1))
              : terms.binary(Rem, moved, step)));
    }
  }
  if (guard->constant() == 0)
    return carried;

  Values previous;
  for (auto [slot, initial] : llvm::enumerate(carried)) {
    Term term(Kind::Previous, initial->type, op.getLoc());
    term.isPointer = initial->isPointer;
    term.onData = term.onCounters = true;
    term.owner = op;
    term.name = carriedName(op, slot);
    term.range = Range::of(term.type);
    previous.push_back(terms.atom(std::move(term)));
  }
  values[op.getInductionVar()] = index;
  bind(op.getRegionIterArgs(), previous);
  Values next = evaluateBlock(*op.getBody());
  terms.location = op.getLoc();
  for (auto [slot, result] : llvm::enumerate(op.getResults()))
    next[slot] = roles.isLive(result) && !stopped()
                     ? finishCarried(previous[slot], next[slot], carried[slot])
                     : carried[slot];
  return next;
}

Evaluator::Values Evaluator::evaluatePieces(const CellLoop &loop,
                                            const Box &box, Values carried) {
  scf::ForOp op = loop.op;
  std::vector<Box> waiting = {box};
  if (auto peeled = hints.peeled.find(op);
      peeled != hints.peeled.end() && box.size() == 1) {
    auto [begin, end] = box[0];
    waiting.clear();
    for (int64_t next = 0; begin < end; begin = next) {
      bool isEnd = begin - box[0].begin < peeled->second ||
                   end - begin <= peeled->second;
      next = isEnd ? begin + 1 : end - peeled->second;
      waiting.push_back({{begin, next}});
    }
    if (!loop.countsDown)
      std::ranges::reverse(waiting);
  }
  while (!waiting.empty() && !stopped()) {
    Box piece = std::move(waiting.back());
    waiting.pop_back();
    if (++pieces > mostPieces)
      fail(refuseSizes(
          op.getLoc(),
          "conditions on position cut this sweep into too many pieces; "
          "put the special cells in a mask array"));
    Values counters;
    for (auto [part, span] : llvm::enumerate(piece)) {
      Term counter(Kind::Counter, ScalarType::I64, op.getLoc());
      counter.onCounters = true;
      counter.range = {span.begin, span.end - 1};
      counter.word = loop.pitches[part];
      counter.owner = op;
      counter.name = counterName(op);
      counter.part = part;
      counter.fillsTile = loop.fillsTile && part == 0;
      counter.countsDown = loop.countsDown;
      counter.isTile = roles.visitsTiles(op) && loop.lower->constant() &&
                       loop.upper->constant();
      counters.push_back(terms.atom(std::move(counter)));
    }
    size_t mark = statements->size();
    Values next = evaluatePiece(loop, counters, carried);
    if (!split || !llvm::is_contained(counters, split->counter)) {
      carried = std::move(next);
      // Past this many copies of its accesses, ghost cells are cheaper.
      constexpr size_t mostStatements = 100, mostWrites = 20;
      auto added = ArrayRef(*statements).drop_front(firstStatement);
      auto isWrite = [](const Statement &statement) {
        return statement.kind == Statement::Kind::Write;
      };
      if (hints.mayPad && !pads && !hints.peeled.contains(op) && !stopped() &&
          !waiting.empty() &&
          (added.size() > mostStatements ||
           size_t(llvm::count_if(added, isWrite)) > mostWrites))
        restarts = hints.padded.insert(sweepLoop).second;
      continue;
    }
    statements->erase(statements->begin() + mark, statements->end());
    Box first = piece, second = piece;
    first[split->counter->part].end = second[split->counter->part].begin =
        split->at;
    if (loop.countsDown)
      std::swap(first, second);
    waiting.push_back(std::move(second));
    waiting.push_back(std::move(first));
    split.reset();
  }
  return carried;
}

/// The importer writes a loop that counts down with its counter negated.
static bool isNegated(Value counter) {
  return !counter.use_empty() &&
         llvm::all_of(counter.getUsers(), [](Operation *user) {
           return isa<arith::SubIOp>(user) &&
                  matchPattern(user->getOperand(0), m_Zero());
         });
}

void Evaluator::evaluateSweep(scf::ForOp op) {
  CellLoop loop{op,
                valueOf(op.getLowerBound()),
                valueOf(op.getUpperBound()),
                valueOf(op.getStep())->constant().value_or(0),
                isNegated(op.getInductionVar()),
                {1}};
  llvm::SaveAndRestore outerDomain(domain);
  loop.fillsTile = mergeTiles(loop);
  for (const Term *bound : {loop.lower, loop.upper})
    if (bound->onData || bound->onScalars || loop.step <= 0)
      return void(fail(atEachStep(refuse(
          op.getLoc(), "the bounds of this loop over cells depend on data or "
                       "change from step to step; sweep the whole range, with "
                       "an 'if' inside"))));
  Span span{loop.lower->range.low, loop.upper->range.high};
  if (!narrowRange.contains({span.begin, span.end}))
    return void(fail(refuseSizes(op.getLoc(),
                                 "the counter of this loop passes 2^30, which "
                                 "is more than the wafer can index")));
  int64_t trips =
      std::max<int64_t>(0, llvm::divideCeilSigned(span.size(), loop.step));
  program.trips[op] = trips;
  if (loop.lower->constant())
    span.end = span.begin + (trips - 1) * loop.step + 1;
  if (loop.countsDown)
    span = {1 - span.end, 1 - span.begin};

  Box box = {span};
  if (roles.visitsTiles(op) && loop.lower->constant() &&
      loop.upper->constant()) {
    box = {{0, trips}};
    loop.countsDown = false;
  } else if (auto cuts = hints.pitches.find(op); cuts != hints.pitches.end()) {
    for (int64_t pitch : cuts->second) {
      if (pitch % loop.pitches.front() != 0)
        continue;
      int64_t width = pitch / loop.pitches.front();
      Span flat = std::exchange(box.front(), Span{0, width});
      box.insert(box.begin(), Span{llvm::divideFloorSigned(flat.begin, width),
                                   llvm::divideCeilSigned(flat.end, width)});
      loop.pitches.insert(loop.pitches.begin(), pitch);
    }
  }

  bool isOutermost = sweep == 0;
  llvm::SaveAndRestore inSweep(sweep, isOutermost ? ++sweeps : sweep);
  llvm::SaveAndRestore padding(pads,
                               isOutermost ? hints.padded.contains(op) : pads);
  if (isOutermost) {
    pieces = 0;
    sweepLoop = op;
    firstStatement = statements->size();
  }
  Values results = llvm::map_to_vector(
      op.getInitArgs(), [&](Value value) { return valueOf(value); });
  if (trips > 0)
    results = evaluatePieces(loop, box, results);
  terms.location = op.getLoc();
  if (isOutermost)
    for (const Term *&result : results)
      result = assignScalar(result);
  bind(op.getResults(), results);
}

} // namespace wafer::raising
