#ifndef WAFER_LOWERING_PASSES_TD
#define WAFER_LOWERING_PASSES_TD

include "mlir/Pass/PassBase.td"

// No pass is anchored on an op, so each runs wherever its subject is nested.

def TilePass : Pass<"stencil-tile"> {
  let summary = "Stream a grid that is too large for the fabric through it";
  let description = [{
    The kernel becomes that of one visit to any of a set of overlapped tiles,
    which takes several steps. A new function, which the host runs, calls it in
    a `csl_stencil.tiled_loop` over the tiles. The size of a tile and the steps
    of a visit are those of fewest estimated cycles, host transfers included.
  }];
  let options = [
    ListOption<"fabric", "fabric", "int64_t", "The most PEs along x and y">,
    ListOption<"block", "block", "int64_t", "A PE's cells along x and y">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::wafer::csl_stencil::CslStencilDialect"
  ];
}

def OrientPass : Pass<"stencil-orient"> {
  let summary = "Give every grid three axes, with any recurrence along z";
  let description = [{
    Missing axes become uniform. `stencil.source_axes` on the kernel says which
    of the user's axes each of x, y and z is, or -1.
  }];
  let options = [
    Option<"lastInside", "last-inside", "bool", "false",
           "Make the last axis z even in 1D and 2D, so that it can be chunked">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def LocaliseCellsPass : Pass<"stencil-localise-cells"> {
  let summary = "Turn the update of one fixed cell into a sweep of one cell";
  let description = [{
    A `stencil.extract` tells every PE its value, which takes as long as the
    fabric is wide. A point source needs only the PE that holds it.
  }];
}

def ZeroPaddingPass : Pass<"stencil-zero-padding"> {
  let summary = "Read zeros beyond a grid's edge, instead of testing for it";
  let description = [{
    For `i > 0 ? u[i - 1] : 0`, a sweep reads a copy of `u` whose padding is
    undefined, and then chooses by position. With the padding cleared once, the
    choice can go.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def NormalisePass : Pass<"stencil-normalise"> {
  let summary = "Rewrite each sweep's sums for the vector instructions";
  let description = [{
    Invariant arithmetic leaves the sweep. Terms of equal weight are added
    before one multiply-add, and equal terms merge where their weights add
    exactly. A weight is not distributed next to an unweighted term:
    `u + dt * (a - u)` as `(1 - dt) * u + dt * a` would round `dt` away, and
    drift at every step. Instead it takes in one of the inner weights.
  }];
  let options = [
    Option<"regroup", "regroup", "bool", "true", "Regroup sums">,
    Option<"reciprocal", "reciprocal", "bool", "true",
           "Divide by an invariant by multiplying with its reciprocal">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect"];
}

def PrecomputePass : Pass<"stencil-precompute"> {
  let summary = "Compute once what a sweep would compute at every step";
  let description = [{
    Where a value depends only on the cell's position and on fields that the
    loop never writes, and would need a scalar loop, it goes to a scratch field
    before the loop. A condition of that kind becomes a mask, and its
    `arith.select`s become `csl_stencil.blend`s.
  }];
  let options = [
    Option<"reciprocal", "reciprocal", "bool", "true",
           "Where `arcp` allows, multiply by such a value's reciprocal">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::wafer::csl_stencil::CslStencilDialect"];
}

def SerialisePass : Pass<"stencil-serialise"> {
  let summary = "Give every temp a field to live in";
  let description = [{
    Afterwards a kernel is a list of statements. Each loads its inputs just
    before its sweep and stores each result just after, and may write its
    results while it runs. Scratch fields and copies appear only where that
    would change a value.
  }];
}

def DeferReceiversPass : Pass<"stencil-defer-receivers"> {
  let summary = "Record single cells on the PEs that hold them";
  let description = [{
    Where a table only takes the values of cells, as in `trace[t] = u[i][j]`, no
    other PE needs them before the kernel's end. This marks such tables and
    their `stencil.extract`s.
  }];
}

def PlanPass : Pass<"stencil-plan"> {
  let summary = "Choose the blocks, the PEs and each sweep's chunk";
  let description = [{
    Takes the plan of fewest estimated cycles that fits a PE's memory, and
    records it as attributes.
  }];
  let options = [
    Option<"arch", "arch", "std::string", "\"wse3\"", "wse2 or wse3">,
    ListOption<"fabric", "fabric", "int64_t", "The most PEs along x and y">,
    Option<"wholeWafer", "whole-wafer", "bool", "false",
           "Without a fabric, allow all of the wafer">,
    ListOption<"block", "block", "int64_t", "A PE's cells along x and y">,
    Option<"exchange", "exchange", "std::string", "\"auto\"",
           "auto, buffered, ghost or arrival">,
    ListOption<"disable", "disable", "std::string",
               "Optimisations that the plan may not count on">,
    Option<"reserve", "reserve", "int64_t", "0", "Bytes to leave unplanned">,
    Option<"explain", "explain", "bool", "false", "Give the plan as remarks">
  ];
  let dependentDialects = ["::wafer::csl_stencil::CslStencilDialect"];
}

def RelayPass : Pass<"stencil-relay"> {
  let summary = "Fetch distant cells in statements of their own";
  let description = [{
    A periodic boundary reads across the whole grid, and a halo that wide would
    not fit. So the block that holds those cells is first passed along to a
    scratch field, where they are near.
  }];
  let dependentDialects = ["::wafer::csl_stencil::CslStencilDialect"];
}

def TensorizePass : Pass<"stencil-tensorize"> {
  let summary = "Compute on a PE's block of cells at once";
  let description = [{
    First every field and temp type takes the block's tensor as its element,
    wherever it occurs, so any op may carry them. Then each sweep's body moves
    from scalars to tensors. Without a plan, a block is one column along z.
  }];
  let dependentDialects = ["::mlir::tensor::TensorDialect"];
}

def InsertExchangesPass : Pass<"csl-stencil-insert-exchanges"> {
  let summary = "Exchange each input that a sweep reads beyond its block";
  let dependentDialects = ["::wafer::csl_stencil::CslStencilDialect"];
}

def HoistInvariantsPass : Pass<"wafer-hoist-invariants"> {
  let summary = "Move invariant work out of every region of every loop";
  let description = [{
    Beyond pure ops, it moves the load of a field that the loop never writes,
    and so that field's exchange.
  }];
}

def StencilToCslStencilPass : Pass<"convert-stencil-to-csl-stencil"> {
  let summary = "Turn a kernel over the grid into one PE's share of it";
  let description = [{
    Fields become memrefs of one block, so that a swap moves no data. Each
    statement becomes a `csl_stencil.apply` on tensors, joined with the
    exchanges beside it, whose body is vector instructions.
  }];
  let options = [
    Option<"fullStencil", "full-stencil", "bool", "true",
           "Reduce all of a star's neighbours in one instruction">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect", "::wafer::csl_stencil::CslStencilDialect"
  ];
}

def ApplyToTiledLoopPass : Pass<"csl-stencil-apply-to-tiled-loop"> {
  let summary = "Walk the chunks of each apply with a tiled loop";
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect", "::mlir::scf::SCFDialect"
  ];
}

def TiledLoopToScfPass : Pass<"csl-stencil-tiled-loop-to-scf"> {
  let summary = "Turn bufferized tiled loops into `scf.for`";
  let description = [{
    A last, shorter tile is peeled off, since a `mem4d_dsd` needs its extents at
    compile time.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::scf::SCFDialect"];
}

def ExpandExchangesPass : Pass<"csl-stencil-expand-exchanges"> {
  let summary = "Fill each receive buffer by shifts between neighbours";
  let options = [
    Option<"turns", "turns", "bool", "false",
           "Let shifts go in turns, without tasks">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def ShareBuffersPass : Pass<"wafer-share-buffers"> {
  let summary = "Make allocations static, sharing those never live together";
  let dependentDialects = ["::mlir::memref::MemRefDialect"];
}

def UnrollRotationsPass : Pass<"wafer-unroll-rotations"> {
  let summary = "Give a loop that swaps arrays a body for each arrangement";
  let description = [{
    Every descriptor is then a constant, and its instruction starts sooner. It
    applies to the kernels that the plan has marked.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def CslStencilToCslPass : Pass<"convert-csl-stencil-to-csl"> {
  let summary = "Turn a PE's function into a CSL module and its layout";
  let description = [{
    Memrefs become pointers, and views of them descriptors. Communication
    becomes calls to our libraries, each followed by `csl.await`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::wafer::csl::CslDialect"];
}

def PadBanksPass : Pass<"csl-pad-banks"> {
  let summary = "Start arrays where multiply-adds read from different banks";
  let description = [{
    `@fmacs` takes twice as long if its two vectors lie a multiple of four words
    apart. This aligns the arrays that it reads, and puts up to three words
    before each.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def FormTasksPass : Pass<"csl-form-tasks"> {
  let summary = "Cut functions at each wait";
  let description = [{
    Whatever control flow surrounds a `csl.await`, the code after it becomes a
    function that the awaited task calls, and values that live across it move
    to globals. One task serves any number of waits.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif
