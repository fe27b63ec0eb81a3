#ifndef WAFER_DIALECTS_STENCIL_TD
#define WAFER_DIALECTS_STENCIL_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Stencil_Dialect : Dialect {
  let name = "stencil";
  let cppNamespace = "::wafer::stencil";
  let summary = "Sweeps over grids of static shape";
  let description = [{
    A kernel is a `func.func` whose arguments are fields, tables (`memref`s of
    static shape, which every PE holds whole) and `i32` or `f32` scalars, each
    with a `stencil.name`. Its results are scalars. `scf` ops around the sweeps
    may carry fields, which is how pointers swap and rotate.

    All fields of a kernel have one rank and share one index space. Storage
    (a field) is kept apart from values (a temp), so a sweep never sees its own
    writes, and nothing is written outside the box of a stored temp.
  }];
  let useDefaultTypePrinterParser = 1;
}

class Stencil_GridType<string name, string keyword>
    : TypeDef<Stencil_Dialect, name> {
  let mnemonic = keyword;
  let parameters = (ins ArrayRefParameter<"::wafer::stencil::Interval">:$box,
                        "::mlir::Type":$elementType);
  let builders = [
    TypeBuilderWithInferredContext<
        (ins "::wafer::stencil::BoxRef":$box, "::mlir::Type":$elementType), [{
      return $_get(elementType.getContext(), box, elementType);
    }]>
  ];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    size_t getRank() const { return getBox().size(); }
    /// The type of one cell, before and after tensorization.
    ::mlir::Type getCellType() const {
      return ::mlir::getElementTypeOrSelf(getElementType());
    }
  }];
}

def Stencil_FieldType : Stencil_GridType<"Field", "field"> {
  let summary = "storage for a box of cells";
  let description = [{
    `!stencil.field<[0, 9] x [0, 7] x [0, 20] x f32>` has a half-open range for
    each of its one to three axes, and cells of `f32` or `i32`. `*` in place of
    a range marks a profile, which is the same all along that axis.

    After tensorization the ranges still count cells, and the element type is
    the tensor that one PE holds.
  }];
}

def Stencil_TempType : Stencil_GridType<"Temp", "temp"> {
  let summary = "the values of a box of cells";
  let description = "Written like a field, but immutable.";
}

def Stencil_Scalar : AnyTypeOf<[F32, I32]>;

def Stencil_Reduction : I32EnumAttr<"Reduction", "a way to combine cells", [
    I32EnumAttrCase<"Sum", 0, "sum">,
    I32EnumAttrCase<"Min", 1, "min">,
    I32EnumAttrCase<"Max", 2, "max">]> {
  let cppNamespace = "::wafer::stencil";
}

class Stencil_Op<string mnemonic, list<Trait> traits = []>
    : Op<Stencil_Dialect, mnemonic, traits>;

def Stencil_AllocOp : Stencil_Op<"alloc"> {
  let summary = "a scratch field, with undefined contents";
  let results = (outs Res<Stencil_FieldType, "", [MemAlloc]>:$field);
  let assemblyFormat = "attr-dict `:` qualified(type($field))";
}

def Stencil_LoadOp : Stencil_Op<"load", [
    TypesMatchWith<"the temp has the field's box and elements", "field", "temp",
                   "::wafer::stencil::contentsOf($_self)">]> {
  let summary = "the contents of a field at this moment";
  let arguments = (ins Arg<Stencil_FieldType, "", [MemRead]>:$field);
  let results = (outs Stencil_TempType:$temp);
  let assemblyFormat = "$field attr-dict `:` qualified(type($field))";
}

def Stencil_StoreOp : Stencil_Op<"store"> {
  let summary = "write a temp's box, and no other cell, to a field";
  let arguments = (ins Stencil_TempType:$temp,
                       Arg<Stencil_FieldType, "", [MemWrite]>:$field);
  let assemblyFormat = [{
    $temp `to` $field attr-dict `:`
    qualified(type($temp)) `to` qualified(type($field))
  }];
  let hasVerifier = 1;
}

def Stencil_ApplyOp : Stencil_Op<"apply", [
    RecursiveMemoryEffects, RecursivelySpeculatable, SingleBlock]> {
  let summary = "evaluate a body at every cell of a box";
  let description = [{
    ```mlir
    %out = stencil.apply(%x = %in : !stencil.temp<[0, 9] x f32>)
        -> (!stencil.temp<[1, 8] x f32>) {
      %left = stencil.access %x [-1] : !stencil.temp<[0, 9] x f32>
      %scaled = arith.mulf %left, %weight : f32
      stencil.return %scaled : f32
    }
    ```
    All results have one box. The body is straight-line `arith` and `math`
    code, with `arith.select` for branches, and may use scalars from outside.

    With `scan_axis`, the op is a recurrence with one result. It visits that
    axis upward (downward with `scan_backward`), and its first input is updated
    as it goes: an access to that input sees the result at cells already
    visited. Those accesses may be offset along that axis only.
  }];
  let arguments = (ins Variadic<Stencil_TempType>:$inputs,
                       OptionalAttr<I64Attr>:$scan_axis,
                       UnitAttr:$scan_backward);
  let results = (outs Variadic<Stencil_TempType>:$outputs);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "::mlir::TypeRange":$outputs, "::mlir::ValueRange":$inputs)>
  ];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    BoxRef getBox() {
      return ::llvm::cast<TempType>(getResult(0).getType()).getBox();
    }
  }];
}

def Stencil_AccessOp : Stencil_Op<"access", [Pure, HasParent<"ApplyOp">]> {
  let summary = "an input's value at an offset from the current cell";
  let description = [{
    The cells that it reads over the whole sweep must lie in the input's box.
    After tensorization it gives a PE's cells at once, and its type follows an
    arrow.
  }];
  let arguments = (ins Stencil_TempType:$temp, DenseI64ArrayAttr:$offsets);
  let results = (outs AnyType:$value);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$temp, "::llvm::ArrayRef<int64_t>":$offsets),
    [{
      build($_builder, $_state,
            ::llvm::cast<TempType>(temp.getType()).getElementType(), temp,
            offsets);
    }]>
  ];
  let assemblyFormat = [{
    $temp $offsets attr-dict `:` custom<AccessTypes>(type($temp), type($value))
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// Which of the sweep's inputs this reads.
    unsigned getInputIndex() {
      return ::llvm::cast<::mlir::BlockArgument>(getTemp()).getArgNumber();
    }
  }];
}

// Neither speculatable nor foldable: its value depends on the op around it.
def Stencil_IndexOp : Stencil_Op<"index", [NoMemoryEffect,
                                           HasParent<"ApplyOp">]> {
  let summary = "the current cell's coordinate along an axis";
  let arguments = (ins I64Attr:$axis);
  let results = (outs AnyTypeOf<[I32, RankedTensorOf<[I32]>]>:$value);
  let assemblyFormat = "$axis attr-dict `:` type($value)";
  let hasVerifier = 1;
}

def Stencil_ReturnOp : Stencil_Op<"return", [Pure, Terminator,
                                             HasParent<"ApplyOp">]> {
  let summary = "the current cell of each result";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def Stencil_ReduceOp : Stencil_Op<"reduce", [
    Pure, AllTypesMatch<["initial", "result"]>]> {
  let summary = "combine a starting value and every cell of a temp";
  let description = [{
    `min` and `max` are signed for integers, and skip NaNs as C's `fmin` and
    `fmax` do. `no_nans` promises that there are none.
  }];
  let arguments = (ins Stencil_Reduction:$kind, Stencil_TempType:$temp,
                       Stencil_Scalar:$initial, UnitAttr:$no_nans);
  let results = (outs Stencil_Scalar:$result);
  let assemblyFormat = [{
    $kind $temp `from` $initial attr-dict `:`
    qualified(type($temp)) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Stencil_ExtractOp : Stencil_Op<"extract", [NoMemoryEffect]> {
  let summary = "one cell, at coordinates that may vary at run time";
  let arguments = (ins Stencil_TempType:$temp, Variadic<I32>:$indices);
  let results = (outs Stencil_Scalar:$value);
  let assemblyFormat = [{
    $temp `[` $indices `]` attr-dict `:`
    qualified(type($temp)) `->` type($value)
  }];
  let hasVerifier = 1;
}

def Stencil_InsertOp : Stencil_Op<"insert"> {
  let summary = "write one cell, at coordinates that may vary at run time";
  let arguments = (ins Stencil_Scalar:$value,
                       Arg<Stencil_FieldType, "", [MemWrite]>:$field,
                       Variadic<I32>:$indices);
  let assemblyFormat = [{
    $value `into` $field `[` $indices `]` attr-dict `:`
    type($value) `into` qualified(type($field))
  }];
  let hasVerifier = 1;
}

#endif
