#ifndef WAFER_DIALECTS_CSL_TD
#define WAFER_DIALECTS_CSL_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Csl_Dialect : Dialect {
  let name = "csl";
  let cppNamespace = "::wafer::csl";
  let summary = "The part of the Cerebras Software Language that we write";
  let description = [{
    Declarations, pointers, descriptors and calls are ops here. Scalar
    arithmetic and control flow stay in `arith`, `math` and `scf`, so upstream's
    passes keep working inside functions and tasks. `index` is CSL's `i16`.
  }];
  let useDefaultTypePrinterParser = 1;
}

def Csl_PointerType : TypeDef<Csl_Dialect, "Pointer"> {
  let mnemonic = "ptr";
  let summary = "`[*]T`, a pointer into an array";
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}

def Csl_DsdType : TypeDef<Csl_Dialect, "Dsd"> {
  let mnemonic = "dsd";
  let summary = "a descriptor of a walk through memory";
}

def Csl_Builtin : I32EnumAttr<"Builtin", "a DSD operation", [
    I32EnumAttrCase<"Mov32", 0, "mov32">,
    I32EnumAttrCase<"Fmovs", 1, "fmovs">,
    I32EnumAttrCase<"Fnegs", 2, "fnegs">,
    I32EnumAttrCase<"Fabss", 3, "fabss">,
    I32EnumAttrCase<"Fadds", 4, "fadds">,
    I32EnumAttrCase<"Fsubs", 5, "fsubs">,
    I32EnumAttrCase<"Fmuls", 6, "fmuls">,
    I32EnumAttrCase<"Fmaxs", 7, "fmaxs">,
    I32EnumAttrCase<"Fmacs", 8, "fmacs">,
    I32EnumAttrCase<"And16", 9, "and16">,
    I32EnumAttrCase<"Xor16", 10, "xor16">]> {
  let cppNamespace = "::wafer::csl";
}

class Csl_Op<string mnemonic, list<Trait> traits = []>
    : Op<Csl_Dialect, mnemonic, traits>;

class Csl_DeclarationOp<string mnemonic, list<Trait> traits = []>
    : Csl_Op<mnemonic, traits # [Symbol, HasParent<"ModuleOp">]>;

class Csl_ReferenceOp<string mnemonic, list<Trait> traits = []>
    : Csl_Op<mnemonic,
             traits # [DeclareOpInterfaceMethods<SymbolUserOpInterface>]>;

def Csl_ModuleOp : Csl_Op<"module", [
    IsolatedFromAbove, NoRegionArguments, NoTerminator, SingleBlock, Symbol,
    SymbolTable]> {
  let summary = "the program of a PE, printed as `NAME.csl`";
  let arguments = (ins SymbolNameAttr:$sym_name);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$sym_name attr-dict-with-keyword $region";
}

def Csl_LayoutOp : Csl_ReferenceOp<"layout", [
    NoRegionArguments, NoTerminator, SingleBlock]> {
  let summary = "a rectangle of PEs that run one module, as `layout.csl`";
  let description = [{
    It passes the module the structs and the windows that it declares, routes
    the links between neighbours, and names what the module exports. A `folded`
    rectangle is one line of PEs in snake order. `radii` says how many PEs one
    send reaches westward, eastward, northward and southward. With `wraps`, the
    links also join opposite edges.
  }];
  let arguments = (ins FlatSymbolRefAttr:$program,
                       ConfinedAttr<I64Attr, [IntPositive]>:$width,
                       ConfinedAttr<I64Attr, [IntPositive]>:$height,
                       UnitAttr:$folded,
                       OptionalAttr<ConfinedAttr<DenseI64ArrayAttr,
                                                 [DenseArrayCount<4>]>>:$radii,
                       UnitAttr:$wraps);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $program `on` $width `by` $height (`folded` $folded^)?
    attr-dict-with-keyword $region
  }];
}

def Csl_WindowOp : Csl_Op<"window", [HasParent<"LayoutOp">]> {
  let summary = "pass each PE the part of a range that its block holds";
  let description = [{
    The range counts cells from the first PE's first. The parameters named by
    `start` and `count` get a local index and a length.
  }];
  let arguments = (ins StrAttr:$start, StrAttr:$count,
                       ConfinedAttr<I64Attr, [IntNonNegative,
                                              IntMaxValue<1>]>:$axis,
                       I64Attr:$lower, I64Attr:$upper,
                       ConfinedAttr<I64Attr, [IntPositive]>:$block);
  let assemblyFormat = [{
    $start `,` $count `axis` $axis `[` $lower `,` $upper `]` `block` $block
    attr-dict
  }];
}

def Csl_ParamOp : Csl_DeclarationOp<"param"> {
  let summary = "a compile-time parameter; without a type, a struct";
  let arguments = (ins SymbolNameAttr:$sym_name, OptionalAttr<TypeAttr>:$type);
  let assemblyFormat = "$sym_name (`:` $type^)? attr-dict";
}

def Csl_ImportOp : Csl_DeclarationOp<"import", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "an instance of a library";
  let description = [{
    Its parameters are one struct parameter, or a dictionary of parameters and
    tasks. A task stands for its ID. The member that `initializer` names is
    called once, at compile time.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, StrAttr:$path,
                       OptionalAttr<AnyAttrOf<[FlatSymbolRefAttr,
                                               DictionaryAttr]>>:$parameters,
                       OptionalAttr<StrAttr>:$initializer);
  let assemblyFormat = "$sym_name $path (`(` $parameters^ `)`)? attr-dict";
}

def Csl_VarOp : Csl_DeclarationOp<"var"> {
  let summary = "a global scalar or pointer, or with a length an array";
  let description = [{
    An array with a `lead` starts at the first memory bank, and that many of its
    elements are padding.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttr:$type,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>
                           :$length,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>
                           :$lead);
  let builders = [
    OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::Type":$type,
                   "::mlir::IntegerAttr":$length), [{
      build($_builder, $_state, name, type, length, nullptr);
    }]>
  ];
  let assemblyFormat = "$sym_name (`[` $length^ `]`)? `:` $type attr-dict";
}

def Csl_ExportOp : Csl_ReferenceOp<"export", [HasParent<"ModuleOp">]> {
  let summary = "let the host reach an array or call a function, by its name";
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let assemblyFormat = "$symbol attr-dict";
}

def Csl_FuncOp : Csl_DeclarationOp<"func", [
    FunctionOpInterface, IsolatedFromAbove]> {
  let summary = "a function, which returns nothing";
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region MinSizedRegion<1>:$body);
  let builders = [
    OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::TypeRange":$arguments), [{
      build($_builder, $_state, name, $_builder.getFunctionType(arguments, {}),
            nullptr, nullptr);
    }]>
  ];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() {
      return getFunctionType().getInputs();
    }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() {
      return getFunctionType().getResults();
    }
  }];
}

def Csl_TaskOp : Csl_DeclarationOp<"task", [
    IsolatedFromAbove, NoRegionArguments]> {
  let summary = "a local task, bound to an ID that memcpy leaves free";
  let arguments = (ins SymbolNameAttr:$sym_name, I64Attr:$id);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$sym_name `id` $id attr-dict-with-keyword $body";
  let hasVerifier = 1;
}

def Csl_ReturnOp : Csl_Op<"return", [
    Pure, ReturnLike, Terminator, ParentOneOf<["FuncOp", "TaskOp"]>]> {
  let summary = "the end of a function or task";
  let assemblyFormat = "attr-dict";
}

def Csl_ParamValueOp : Csl_ReferenceOp<"param_value", [Pure]> {
  let summary = "a parameter's value";
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let results = (outs AnyType:$value);
  let assemblyFormat = "$symbol attr-dict `:` type($value)";
}

def Csl_MemberValueOp : Csl_ReferenceOp<"member_value", [Pure]> {
  let summary = "a library's constant, or its function at compile time";
  let arguments = (ins FlatSymbolRefAttr:$symbol, StrAttr:$member,
                       Variadic<Index>:$arguments);
  let results = (outs AnyType:$value);
  let assemblyFormat = [{
    $symbol $member (`(` $arguments^ `)`)? attr-dict `:` type($value)
  }];
}

def Csl_ReadOp : Csl_ReferenceOp<"read", [MemoryEffects<[MemRead]>]> {
  let summary = "a global's value";
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let results = (outs AnyType:$value);
  let assemblyFormat = "$symbol attr-dict `:` type($value)";
}

def Csl_WriteOp : Csl_ReferenceOp<"write", [MemoryEffects<[MemWrite]>]> {
  let summary = "assign to a global";
  let arguments = (ins AnyType:$value, FlatSymbolRefAttr:$symbol);
  let assemblyFormat = "$value `to` $symbol attr-dict `:` type($value)";
}

def Csl_AddressOp : Csl_ReferenceOp<"address", [Pure]> {
  let summary = "a pointer into a global array, by default to its start";
  let arguments = (ins FlatSymbolRefAttr:$symbol,
                       DefaultValuedOptionalAttr<I64Attr, "0">:$offset);
  let results = (outs Csl_PointerType:$pointer);
  let assemblyFormat = "$symbol attr-dict `:` qualified(type($pointer))";
}

def Csl_CastOp : Csl_Op<"cast", [Pure]> {
  let summary = "`@ptrcast`, which CSL evaluates only at run time";
  let arguments = (ins Csl_PointerType:$source);
  let results = (outs Csl_PointerType:$pointer);
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `to` qualified(type($pointer))
  }];
}

class Csl_Pointee<string value>
    : TypesMatchWith<"the value is what the pointer points to", "pointer", value,
          "::llvm::cast<::wafer::csl::PointerType>($_self).getElementType()">;

def Csl_LoadOp : Csl_Op<"load", [Csl_Pointee<"value">]> {
  let summary = "one element of an array";
  let arguments = (ins Arg<Csl_PointerType, "", [MemRead]>:$pointer,
                       Index:$index);
  let results = (outs AnyType:$value);
  let assemblyFormat = [{
    $pointer `[` $index `]` attr-dict `:` qualified(type($pointer))
  }];
}

def Csl_StoreOp : Csl_Op<"store", [Csl_Pointee<"value">]> {
  let summary = "assign to one element of an array";
  let arguments = (ins AnyType:$value,
                       Arg<Csl_PointerType, "", [MemWrite]>:$pointer,
                       Index:$index);
  let assemblyFormat = [{
    $value `to` $pointer `[` $index `]` attr-dict `:` qualified(type($pointer))
  }];
}

def Csl_DsdOp : Csl_Op<"dsd", [Pure, SameVariadicOperandSize]> {
  let summary = "a `mem1d_dsd` or a `mem4d_dsd`";
  let description = [{
    As in CSL, extents are listed outermost first and strides innermost first,
    and a stride is the jump from the last element visited. One dimension with
    a constant stride that fits 8 bits is a `mem1d_dsd`. Otherwise extents and
    strides must be known at compile time.
  }];
  let arguments = (ins Csl_PointerType:$base, Index:$offset,
                       Variadic<Index>:$extents, Variadic<Index>:$strides);
  let results = (outs Csl_DsdType:$dsd);
  let assemblyFormat = [{
    $base `offset` $offset `extents` `[` $extents `]` `strides` `[` $strides `]`
    attr-dict `:` qualified(type($base))
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = "bool isMem1d();";
}

def Csl_BuiltinOp : Csl_Op<"builtin", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "a synchronous DSD operation";
  let arguments = (ins Csl_Builtin:$builtin, Csl_DsdType:$destination,
                       Variadic<AnyTypeOf<[Csl_DsdType, F32, I32]>>:$sources);
  let assemblyFormat = [{
    $builtin `(` $destination `,` $sources `)` attr-dict `:` type($sources)
  }];
  let hasVerifier = 1;
}

def Csl_CallOp : Csl_ReferenceOp<"call"> {
  let summary = "call a function of this module that takes nothing";
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let assemblyFormat = "$symbol attr-dict";
}

def Csl_MemberCallOp : Csl_ReferenceOp<"member_call"> {
  let summary = "call a function of an imported library";
  let arguments = (ins FlatSymbolRefAttr:$symbol, StrAttr:$member,
                       Variadic<AnyType>:$arguments);
  let results = (outs Optional<AnyType>:$result);
  let assemblyFormat = [{
    $symbol $member `(` $arguments `)` attr-dict `:`
    functional-type($arguments, results)
  }];
}

def Csl_ActivateOp : Csl_ReferenceOp<"activate"> {
  let summary = "let a task run once the current one has ended";
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let assemblyFormat = "$symbol attr-dict";
}

def Csl_AwaitOp : Csl_ReferenceOp<"await"> {
  let summary = "go on when a library has activated a task";
  let description = [{
    CSL has no such statement. `csl-form-tasks` cuts the function here, and
    makes the named task call what follows.
  }];
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let assemblyFormat = "$symbol attr-dict";
}

#endif
