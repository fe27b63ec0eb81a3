// Gives wrapped reads a copy of their array with ghost cells around it. The
// ghosts are filled axis by axis, so that the corners come along. A wrapped
// write is computed in place, and then copied piece by piece.

#include "lowering/Raise/Emitter.h"

using namespace mlir;

namespace wafer::raising {
namespace {

/// The cells that some reads of one temp want.
struct Padding {
  Value source;
  /// Those that hold their own values, and all of them.
  Box core, whole;
  /// For each axis: the cell of the core that each ghost copies.
  std::vector<std::map<int64_t, int64_t>> ghosts;
  SmallVector<const Access *> reads;
};

Span hullOf(Span a, Span b) {
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

/// `box` stands in along the axes that a profile lacks.
Padding paddingFor(const Access *read, Value source, const Box &box) {
  Padding padding{source, read->footprint, read->footprint, {}, {read}};
  for (auto [axis, coordinate] : llvm::enumerate(read->coordinates)) {
    std::map<int64_t, int64_t> &ghosts = padding.ghosts.emplace_back();
    if (read->footprint[axis].size() == 0)
      padding.core[axis] = padding.whole[axis] = box[axis];
    else
      padding.whole[axis] =
          hullOf(padding.whole[axis],
                 Coordinate{coordinate.counter, coordinate.offset}.span());
    if (coordinate.wrap)
      for (auto [index, taken] : coordinate.wrap->moved)
        ghosts[index + coordinate.offset] = taken + coordinate.offset;
  }
  return padding;
}

bool ghostsLieOutside(const Padding &padding) {
  for (auto [core, ghosts] : llvm::zip(padding.core, padding.ghosts))
    if (auto next = ghosts.lower_bound(core.begin);
        next != ghosts.end() && next->first < core.end)
      return false;
  return true;
}

bool join(Padding &target, const Padding &other) {
  Padding both = target;
  for (size_t axis = 0; axis < both.core.size(); ++axis) {
    both.core[axis] = hullOf(both.core[axis], other.core[axis]);
    both.whole[axis] = hullOf(both.whole[axis], other.whole[axis]);
    for (auto [ghost, cell] : other.ghosts[axis])
      if (both.ghosts[axis].try_emplace(ghost, cell).first->second != cell)
        return false;
  }
  if (target.source != other.source || !ghostsLieOutside(both))
    return false;
  llvm::append_range(both.reads, other.reads);
  target = std::move(both);
  return true;
}

stencil::Box toStencil(const Box &box) {
  return llvm::map_to_vector<3>(
      box, [](Span span) { return stencil::Interval{span.begin, span.end}; });
}

} // namespace

void Emitter::copyCells(Value temp, Value field, const Box &box,
                        ArrayRef<int64_t> offsets) {
  Type type = stencil::TempType::get(
      toStencil(box), cast<stencil::TempType>(temp.getType()).getElementType());
  auto apply = stencil::ApplyOp::create(builder, location, TypeRange(type),
                                        ValueRange(temp));
  auto inside = OpBuilder::atBlockEnd(apply.getBody());
  Value value = stencil::AccessOp::create(
      inside, location, apply.getBody()->getArgument(0), offsets);
  stencil::ReturnOp::create(inside, location, value);
  stencil::StoreOp::create(builder, location, apply.getResult(0), field);
}

void Emitter::storeWrapped(Value temp, const Access &write,
                           const Placement &placement) {
  struct Piece {
    Box box;
    std::vector<int64_t> offsets;
  };
  std::vector<Piece> pieces(1);
  for (auto [target, own, span] :
       llvm::zip(write.coordinates, placement.axes, placement.box)) {
    // How far the value computed at `cell` has to go.
    auto distance = [&](int64_t cell) {
      if (!own.counter)
        return target.span().begin - cell;
      int64_t index = cell - own.offset;
      if (target.wrap && target.wrap->moved.contains(index))
        index = target.wrap->moved.at(index);
      return index + target.offset - cell;
    };
    std::vector<Piece> longer;
    for (int64_t begin = span.begin, end = begin; begin < span.end;
         begin = end) {
      int64_t moved = distance(begin);
      while (end < span.end && distance(end) == moved)
        ++end;
      for (const Piece &piece : pieces) {
        longer.emplace_back(piece).box.push_back({begin + moved, end + moved});
        longer.back().offsets.push_back(-moved);
      }
    }
    pieces = std::move(longer);
  }
  for (const Piece &piece : pieces)
    copyCells(temp, emit(write.pointer, write.array), piece.box, piece.offsets);
}

void Emitter::addGhosts(ArrayRef<const Term *> reads) {
  std::vector<Padding> paddings;
  for (const Term *read : reads) {
    const Access *access = read->access;
    // A profile's copy fits one sweep's box only.
    if (access->wraps.empty() || (unpadded.contains(access) &&
                                  access->array->kind == Array::Kind::Field))
      continue;
    Padding own = paddingFor(
        access,
        unpadded.try_emplace(access, snapshots.lookup(access)).first->second,
        pendingPlacement.box);
    if (!ghostsLieOutside(own))
      fail(refuseSizes(
          access->location,
          "this index wraps in a way that ghost cells cannot express"));
    if (llvm::none_of(paddings,
                      [&](Padding &other) { return join(other, own); }))
      paddings.push_back(std::move(own));
  }

  for (const Padding &padding : paddings) {
    if (failure)
      return;
    Type element =
        cast<stencil::TempType>(padding.source.getType()).getElementType();
    Value field = stencil::AllocOp::create(
        builder, location,
        stencil::FieldType::get(toStencil(padding.whole), element));
    std::vector<int64_t> offsets(program.rank, 0);
    copyCells(padding.source, field, padding.core, offsets);
    Box box = padding.core;
    for (size_t axis = program.rank; axis-- > 0;) {
      const std::map<int64_t, int64_t> &ghosts = padding.ghosts[axis];
      for (auto first = ghosts.begin(); first != ghosts.end();) {
        offsets[axis] = first->second - first->first;
        box[axis] = {first->first, first->first};
        for (; first != ghosts.end() && first->first == box[axis].end &&
               first->second - first->first == offsets[axis];
             ++first)
          ++box[axis].end;
        copyCells(stencil::LoadOp::create(builder, location, field), field, box,
                  offsets);
      }
      offsets[axis] = 0;
      box[axis] = padding.whole[axis];
    }
    Value temp = stencil::LoadOp::create(builder, location, field);
    for (const Access *read : padding.reads)
      snapshots[read] = temp;
  }
}

} // namespace wafer::raising
