// Scalar code of every kind, printed and then run on the simulator against NumPy.
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t
// RUN: FileCheck %s --input-file=%t/pe.csl
// RUN: bash %t/commands.sh --set 0=-7 --set 1=3 --set 2=-0.75 | FileCheck %s --check-prefix=RESULT
// RUN: bash %t/commands.sh --set 0=1000 --set 1=5 --set 2=2.5 | FileCheck %s --check-prefix=RESULT

// RESULT: check: passed

// Names that CSL keeps for itself, or cannot spell, give way.
// CHECK: var task_1 = @zeros([4]i32);
// CHECK: var grid_u_0 = @zeros([4]i32);
// CHECK: fn run(color_1: i32, u8_1: i32, timer_1: f32) void {
// CHECK: 0.000000125
func.func @scalars(%a: i32 {stencil.name = "color"}, %b: i32 {stencil.name = "u8"}, %x: f32 {stencil.name = "timer"},
                   %table: memref<4xi32> {stencil.name = "task"}, %other: memref<4xi32> {stencil.name = "grid->u[0]\n"})
    -> (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32,
        f32, f32, f32, f32, f32, f32, f32, f32, f32, f32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %minus = arith.constant -3 : i32
  %small = arith.constant 1.25e-7 : f32
  %negative = arith.constant -2.0 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %true = arith.constant true

  %i0 = arith.divsi %a, %b : i32
  %i1 = arith.remsi %a, %b : i32
  %i2 = arith.divui %a, %b : i32
  %i3 = arith.remui %a, %b : i32
  %i4 = arith.shli %one, %b : i32
  %i5 = arith.shrsi %a, %b : i32
  %i6 = arith.shrui %a, %b : i32
  %i7 = arith.maxui %a, %b : i32
  %i8 = arith.minsi %a, %minus : i32
  %byte = arith.trunci %a : i32 to i8
  %i9 = arith.extui %byte : i8 to i32
  %i10 = arith.extsi %byte : i8 to i32
  %below = arith.cmpi ult, %a, %b : i32
  %unordered = arith.cmpf ugt, %x, %negative : f32
  %above = arith.xori %below, %true : i1
  %both = arith.andi %above, %unordered : i1
  %i11 = arith.extui %both : i1 to i32
  %i12 = arith.fptosi %x : f32 to i32
  %i13 = math.absi %a : i32

  // The loop's variables change at once.
  %fibonacci:2 = scf.for %n = %zero to %b step %one iter_args(%p = %one, %q = %minus) -> (i32, i32) : i32 {
    %sum = arith.addi %p, %q : i32
    %at = arith.andi %n, %one : i32
    %index = arith.index_cast %at : i32 to index
    %old = memref.load %other[%index] : memref<4xi32>
    %new = arith.addi %old, %sum : i32
    memref.store %new, %table[%index] : memref<4xi32>
    scf.yield %q, %sum : i32, i32
  }
  %halved:2 = scf.while (%left = %i13, %turns = %zero) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi sgt, %left, %zero : i32
    scf.condition(%more) %turns, %left : i32, i32
  } do {
  ^body(%turns: i32, %left: i32):
    %half = arith.shrsi %left, %one : i32
    %next = arith.addi %turns, %one : i32
    scf.yield %half, %next : i32, i32
  }

  %size = math.absf %x : f32
  %f0 = arith.mulf %x, %small : f32
  %f1 = arith.subf %x, %negative : f32
  %f2 = arith.minnumf %x, %infinity : f32
  %f3 = arith.select %below, %small, %negative : f32
  %f4 = math.powf %size, %negative : f32
  %f5 = math.log %size : f32
  %f6 = math.floor %x : f32
  %f7 = arith.uitofp %a : i32 to f32
  %f8 = math.sin %x : f32
  %f9 = math.sqrt %size : f32
  return %i0, %i1, %i2, %i3, %i4, %i5, %i6, %i7, %i8, %i9, %i10, %i11, %i12, %i13, %fibonacci#0, %halved#0,
         %f0, %f1, %f2, %f3, %f4, %f5, %f6, %f7, %f8, %f9
      : i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32,
        f32, f32, f32, f32, f32, f32, f32, f32, f32, f32
}
