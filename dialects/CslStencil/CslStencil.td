#ifndef WAFER_DIALECTS_CSLSTENCIL_TD
#define WAFER_DIALECTS_CSLSTENCIL_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def CslStencil_Dialect : Dialect {
  let name = "csl_stencil";
  let cppNamespace = "::wafer::csl_stencil";
  let summary = "One PE's share of a stencil kernel";
  let description = [{
    Every PE runs the same function on its own block of each field. Axes 0 and
    1 (x and y) lie across the fabric, and axis 2 (z) within a PE. Communication
    is explicit but still blocking, so the program keeps its structured control
    flow. Ops that compute take tensors or memrefs, and live through
    bufferization.
  }];
  let useDefaultAttributePrinterParser = 1;
}

def CslStencil_Layout : I32EnumAttr<"Layout", "where received cells land", [
    I32EnumAttrCase<"Star", 0, "star">,
    I32EnumAttrCase<"Tile", 1, "tile">,
    I32EnumAttrCase<"Ghost", 2, "ghost">,
    I32EnumAttrCase<"Relay", 3, "relay">,
    I32EnumAttrCase<"Arrival", 4, "arrival">]> {
  let cppNamespace = "::wafer::csl_stencil";
}

def CslStencil_Link : I32EnumAttr<"Link", "the way that data travels", [
    I32EnumAttrCase<"West", 0, "west">,
    I32EnumAttrCase<"East", 1, "east">,
    I32EnumAttrCase<"North", 2, "north">,
    I32EnumAttrCase<"South", 3, "south">]> {
  let cppNamespace = "::wafer::csl_stencil";
}

def CslStencil_Function : I32EnumAttr<"Function", "a vector instruction", [
    I32EnumAttrCase<"Move", 0, "move">,
    I32EnumAttrCase<"Neg", 1, "neg">,
    I32EnumAttrCase<"Abs", 2, "abs">,
    I32EnumAttrCase<"Add", 3, "add">,
    I32EnumAttrCase<"Sub", 4, "sub">,
    I32EnumAttrCase<"Mul", 5, "mul">,
    I32EnumAttrCase<"Max", 6, "max">,
    I32EnumAttrCase<"MulAdd", 7, "mul_add">,
    I32EnumAttrCase<"And", 8, "and">,
    I32EnumAttrCase<"Xor", 9, "xor">]> {
  let cppNamespace = "::wafer::csl_stencil";
}

def CslStencil_GridAttr : AttrDef<CslStencil_Dialect, "Grid"> {
  let mnemonic = "grid";
  let summary = "how cells are dealt to PEs";
  let description = [{
    Along x and y, cell `c` lies on PE `(c - origin) / block`, of `pes`. With
    `fold`, the one row of PEs snakes over the fabric in rows of that width.
    With `ghost`, every block has that many spare cells to its west, east, north
    and south. With `radii`, columns are exchanged on arrival, and one send
    reaches that many PEs from each of those sides. With `wraps`, each row and
    column of PEs is also a ring. The plan leaves it on the kernel as
    `csl_stencil.grid`.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$origin,
                        ArrayRefParameter<"int64_t">:$block,
                        ArrayRefParameter<"int64_t">:$pes,
                        DefaultValuedParameter<"int64_t", "0">:$fold,
                        OptionalArrayRefParameter<"int64_t">:$ghost,
                        OptionalArrayRefParameter<"int64_t">:$radii,
                        DefaultValuedParameter<"bool", "false">:$wraps);
  let assemblyFormat = [{
    `<` `origin` `[` $origin `]` `block` `[` $block `]` `pes` `[` $pes `]`
    (`fold` $fold^)? (`ghost` `[` $ghost^ `]`)?
    (`radii` `[` $radii^ `]`)? (`wraps` $wraps^)? `>`
  }];
  let genVerifyDecl = 1;
}

def CslStencil_HaloAttr : AttrDef<CslStencil_Dialect, "Halo"> {
  let mnemonic = "halo";
  let summary = "which cells a PE needs from others";
  let description = [{
    `reach` counts cells beyond the block to the west, east, north and south.

    - `star`, for one column a PE and no diagonals: the buffer is direction x
      distance x chunk, with only the directions that are needed.
    - `tile`: the buffer is the block with its halo around it. With `corners`,
      the exchange along y forwards what came along x.
    - `ghost`: a tile whose middle is the block itself, so nothing is copied.
    - `arrival`: a star with no buffer, which `csl_stencil.stream` consumes.
    - `relay`, for a distant block: `reach` counts PEs, and only the `slab`
      (x range, y range) of each block travels.
  }];
  let parameters = (ins "Layout":$layout, ArrayRefParameter<"int64_t">:$reach,
                        DefaultValuedParameter<"bool", "false">:$corners,
                        OptionalArrayRefParameter<"int64_t">:$slab);
  let assemblyFormat = [{
    `<` $layout `[` $reach `]` (`corners` $corners^)? (`slab` `[` $slab^ `]`)?
    `>`
  }];
  let genVerifyDecl = 1;
}

def CslStencil_Shaped : AnyTypeOf<[AnyRankedTensor, AnyMemRef]>;
def CslStencil_Block
    : AnyTypeOf<[TensorRankOf<[F32, I32], [3]>, MemRefRankOf<[F32, I32], [3]>]>;

class CslStencil_Op<string mnemonic, list<Trait> traits = []>
    : Op<CslStencil_Dialect, mnemonic, traits>;

// Writes `output`: in place if it is a memref, else as its result.
class CslStencil_WritingOp<string mnemonic>
    : CslStencil_Op<mnemonic, [
          DestinationStyleOpInterface,
          DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let results = (outs Optional<AnyRankedTensor>:$result);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::MutableOperandRange getDpsInitsMutable() {
      return getOutputMutable();
    }
  }];
}

def CslStencil_ExchangeOp : CslStencil_Op<"exchange", [
    Pure, AllTypesMatch<["source", "result"]>]> {
  let summary = "a temp, with the neighbours' cells at hand";
  let description = [{
    Its value is its operand's, so it is pure and can leave a loop. It covers
    the cells from `lower` to `upper` along z.
  }];
  let arguments = (ins AnyType:$source, CslStencil_HaloAttr:$halo,
                       I64Attr:$lower, I64Attr:$upper);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $source $halo `z` `[` $lower `,` $upper `]` attr-dict `:` type($source)
  }];
  let hasVerifier = 1;
}

def CslStencil_BlendOp : CslStencil_Op<"blend", [
    Pure, AllTypesMatch<["ifSet", "ifClear", "result"]>] #
    ElementwiseMappable.traits> {
  let summary = "a choice in a sweep, by a mask of all ones or all zeros";
  let description = "Unlike `arith.select`, it has a vector form.";
  let arguments = (ins AnyTypeOf<[I32, RankedTensorOf<[I32]>]>:$mask,
                       AnyType:$ifSet, AnyType:$ifClear);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $mask `,` $ifSet `,` $ifClear attr-dict `:` type($mask) `,` type($result)
  }];
}

def CslStencil_WindowOp : CslStencil_Op<"window", [Pure]> {
  let summary = "the part of a range of cells that this PE holds";
  let description = [{
    `start` is a local index, and `count` is 0 on a PE that holds none. Both are
    known when the PE's CSL is compiled.
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative,
                                              IntMaxValue<1>]>:$axis,
                       I64Attr:$lower, I64Attr:$upper);
  let results = (outs Index:$start, Index:$count);
  let assemblyFormat = "`axis` $axis `[` $lower `,` $upper `]` attr-dict";
}

def CslStencil_PositionOp : CslStencil_Op<"position", [Pure]> {
  let summary = "this PE's number along an axis, at run time";
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative,
                                              IntMaxValue<1>]>:$axis);
  let results = (outs I32:$number);
  let assemblyFormat = "`axis` $axis attr-dict";
}

def CslStencil_ApplyOp : CslStencil_Op<"apply", [
    AttrSizedOperandSegments, RecursiveMemoryEffects, SingleBlock]> {
  let summary = "exchange and compute, a chunk of z at a time";
  let description = [{
    Walks `extent` cells of z in steps of `chunk`. For each chunk, every PE
    exchanges each of `sources` as its entry in `halos` says, from `starts` past
    the chunk's start and for `margins` more cells than the chunk has. Where
    `active` holds, the region then runs. It takes the chunk's start and size,
    the received buffers and the outputs, and yields the updated outputs.

    There is no region for the end of the exchange: local terms are computed
    with their chunk, so no accumulator of full height is needed.
  }];
  let arguments = (ins Variadic<TensorRankOf<[F32, I32], [3]>>:$sources,
                       Variadic<TensorRankOf<[F32, I32], [3]>>:$outputs,
                       I1:$active,
                       TypedArrayAttrBase<CslStencil_HaloAttr, "halos">:$halos,
                       DenseI64ArrayAttr:$starts, DenseI64ArrayAttr:$margins,
                       ConfinedAttr<I64Attr, [IntPositive]>:$extent,
                       ConfinedAttr<I64Attr, [IntPositive]>:$chunk);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $extent `chunk` $chunk `when` $active
    (`exchange` `(` $sources^ `:` type($sources) `)`)?
    `outs` `(` $outputs `:` type($outputs) `)` attr-dict-with-keyword $region
    `->` type($results)
  }];
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Block::BlockArgListType getReceived() {
      return getBody()->getArguments().slice(2, getSources().size());
    }
    ::mlir::Block::BlockArgListType getRegionOutputs() {
      return getBody()->getArguments().take_back(getOutputs().size());
    }
  }];
}

def CslStencil_TiledLoopOp : CslStencil_Op<"tiled_loop", [
    AttrSizedOperandSegments, RecursiveMemoryEffects, SingleBlock,
    DeclareOpInterfaceMethods<LoopLikeOpInterface, [
        "getLoopInductionVars", "getLoopLowerBounds", "getLoopUpperBounds",
        "getLoopSteps"]>]> {
  let summary = "a loop nest over tiles of tensors or memrefs";
  let description = [{
    ```mlir
    %r = csl_stencil.tiled_loop (%z) = (%c0) to (%c20) step (%c8)
        ins (%in = %u : tensor<20xf32>) outs (%out = %v : tensor<20xf32>) {
      ...
      csl_stencil.yield %updated : tensor<20xf32>
    }
    ```
    The body yields, and the op returns, a value for each tensor output and
    none for a memref. Each loop is `"parallel"` unless `iterators [...]` makes
    it a `"reduction"`, whose iterations must run in order.
  }];
  let arguments = (ins Variadic<Index>:$lowerBounds,
                       Variadic<Index>:$upperBounds, Variadic<Index>:$steps,
                       Variadic<CslStencil_Shaped>:$inputs,
                       Variadic<CslStencil_Shaped>:$outputs,
                       StrArrayAttr:$iterator_types);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "::mlir::ValueRange":$lowerBounds,
                   "::mlir::ValueRange":$upperBounds,
                   "::mlir::ValueRange":$steps, "::mlir::ValueRange":$inputs,
                   "::mlir::ValueRange":$outputs,
                   CArg<"::mlir::ArrayAttr", "{}">:$iteratorTypes)>
  ];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    unsigned getNumLoops() { return getSteps().size(); }
    ::mlir::Block::BlockArgListType getInductionVars() {
      return getBody()->getArguments().take_front(getNumLoops());
    }
    ::mlir::Block::BlockArgListType getRegionInputs() {
      return getBody()->getArguments().slice(getNumLoops(), getInputs().size());
    }
    ::mlir::Block::BlockArgListType getRegionOutputs() {
      return getBody()->getArguments().take_back(getOutputs().size());
    }
  }];
}

def CslStencil_YieldOp : CslStencil_Op<"yield", [
    Pure, ReturnLike, Terminator, ParentOneOf<["ApplyOp", "TiledLoopOp"]>]> {
  let summary = "the updated tensor outputs";
  let arguments = (ins Variadic<AnyRankedTensor>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def CslStencil_ReceiveOp : CslStencil_WritingOp<"receive"> {
  let summary = "fill a buffer with the halo of part of z";
  let arguments = (ins CslStencil_Block:$source, Index:$start, Index:$size,
                       CslStencil_Block:$output, CslStencil_HaloAttr:$halo);
  let assemblyFormat = [{
    $source `[` $start `,` $size `]` $halo `into` $output attr-dict `:`
    type($source) `into` type($output) (`->` type($result)^)?
  }];
}

def CslStencil_VectorOp : CslStencil_WritingOp<"vector"> {
  let summary = "one vector instruction, cell by cell";
  let description = [{
    An input may be a scalar, and an axis of static size 1 is broadcast.
    `mul_add` gives `a + b * c`, and its `c` must be a scalar. `and` and `xor`
    take the bits of vectors of either type.
  }];
  let arguments = (ins CslStencil_Function:$function,
                       Variadic<AnyTypeOf<[CslStencil_Block, F32, I32]>>:$inputs,
                       CslStencil_Block:$output);
  let assemblyFormat = [{
    $function `(` $inputs `)` `into` $output attr-dict `:`
    `(` type($inputs) `)` `into` type($output) (`->` type($result)^)?
  }];
}

def CslStencil_AccumulateOp : CslStencil_WritingOp<"accumulate"> {
  let summary = "fold an input into a smaller output, in one instruction";
  let description = [{
    Along each axis where the output has static size 1, its stride is 0, so
    every cell of the input is combined into it by `add`, `mul` or `max`.
  }];
  let arguments = (ins CslStencil_Function:$function, CslStencil_Block:$input,
                       CslStencil_Block:$output);
  let assemblyFormat = [{
    $function $input `into` $output attr-dict `:`
    type($input) `into` type($output) (`->` type($result)^)?
  }];
}

def CslStencil_ShiftOp : CslStencil_Op<"shift", [SameVariadicOperandSize]> {
  let summary = "pass cells to the next PE, and wait for the last PE's";
  let description = [{
    For each of `links`, every PE sends a source to its neighbour that way, and
    fills a destination from the opposite neighbour. A PE with no such neighbour
    skips that half, unless the shift goes `around` to the other edge.

    With `in_turns`, the black squares of a chessboard of PEs send everything
    and then the white ones, which needs no task. Otherwise the transfers are in
    flight together, and lie on one axis.
  }];
  let arguments = (ins
      TypedArrayAttrBase<CslStencil_Link, "links">:$links,
      Arg<Variadic<MemRefRankOf<[F32, I32], [3]>>, "", [MemRead]>:$sources,
      Arg<Variadic<MemRefRankOf<[F32, I32], [3]>>, "", [MemWrite]>
          :$destinations,
      UnitAttr:$in_turns, UnitAttr:$around);
  let assemblyFormat = [{
    custom<Links>($links) `(` $sources `)` `into` `(` $destinations `)`
    attr-dict `:` `(` type($sources) `)` `into` `(` type($destinations) `)`
  }];
  let hasVerifier = 1;
}

def CslStencil_StreamOp : CslStencil_Op<"stream", [
    AttrSizedOperandSegments, DestinationStyleOpInterface]> {
  let summary = "send a column along a link, and fold in those that arrive";
  let description = [{
    The columns come from 1, 2, ... PEs behind, in an order that differs from PE
    to PE. For each distance, `targets` names the output that it goes to, and
    `functions` how: by `move` or `neg`, or by `add`, `sub` or `mul` with the
    output's value. If `seed_of` is not -1, that seed stands for the output's
    value. A column from beyond the fabric's edge is skipped.
  }];
  let arguments = (ins CslStencil_Link:$link, CslStencil_Block:$source,
                       Variadic<CslStencil_Block>:$seeds,
                       Variadic<CslStencil_Block>:$outputs,
                       TypedArrayAttrBase<CslStencil_Function, "functions">
                           :$functions,
                       DenseI64ArrayAttr:$targets, DenseI64ArrayAttr:$seed_of);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let assemblyFormat = [{
    $link $source (`seeds` `(` $seeds^ `:` type($seeds) `)`)?
    `into` `(` $outputs `:` type($outputs) `)` `by` custom<Functions>($functions)
    attr-dict `:` type($source) (`->` type($results)^)?
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::MutableOperandRange getDpsInitsMutable() {
      return getOutputsMutable();
    }
  }];
}

def CslStencil_AllReduceOp : CslStencil_Op<"all_reduce", [
    AllTypesMatch<["value", "result"]>]> {
  let summary = "the `sum`, `min` or `max` of a value over all PEs";
  let description = "The order is fixed, and every PE gets the same bits.";
  let arguments = (ins StrAttr:$kind, AnyTypeOf<[F32, I32]>:$value);
  let results = (outs AnyTypeOf<[F32, I32]>:$result);
  let assemblyFormat = "$kind $value attr-dict `:` type($value)";
  let hasVerifier = 1;
}

class CslStencil_TableOp<string mnemonic> : CslStencil_Op<mnemonic> {
  let arguments = (ins Arg<StaticShapeMemRefOf<[F32, I32]>, "",
                           [MemRead, MemWrite]>:$table);
  let assemblyFormat = "$table attr-dict `:` type($table)";
}

def CslStencil_ClearCopiesOp : CslStencil_TableOp<"clear_copies"> {
  let summary = "zero a table on every PE but the first";
}

def CslStencil_GatherOp : CslStencil_TableOp<"gather"> {
  let summary = "merge all PEs' copies of a table into the first's, by `or`";
}

#endif
