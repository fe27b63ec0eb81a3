// RUN: wafer-opt %s --split-input-file --verify-diagnostics --stencil-tile='fabric=2,1 block=20,1' --canonicalize --cse | FileCheck %s

!field = !stencil.field<[0, 100] x f32>
!whole = !stencil.temp<[0, 100] x f32>
!inner = !stencil.temp<[1, 99] x f32>
!first = !stencil.temp<[0, 1] x f32>

// Each step spoils a cell at either end. The edge loop spoils none, and runs in
// the first tile alone.
// CHECK-LABEL: func.func @smooth(
// CHECK-SAME:    !stencil.field<[0, 38] x f32>
// CHECK-SAME:    %[[ORIGIN:arg2]]: i32 {stencil.name = "tile_origin_0"}
// CHECK-SAME:    %[[FIRST:arg3]]: i32 {stencil.name = "first_step"}
// CHECK:         %[[LOOP:.*]]:3 = scf.for %{{.*}} = %[[SKIPPED:[0-9]+]] to {{.*}}, %[[COUNT:arg[0-9]+]] = %[[SKIPPED]])
// CHECK:           arith.subi %[[COUNT]], %[[FIRST]]
// CHECK:           scf.if
// CHECK:             -> !stencil.temp<[1, 37] x f32>
// CHECK:               %[[LOCAL:.*]] = stencil.index 0
// CHECK:               arith.addi %[[LOCAL]], %[[ORIGIN]]
// CHECK:           arith.cmpi sle, %[[ORIGIN]], %c0_i32
// CHECK:           scf.if
// CHECK:             -> !stencil.temp<[0, 1] x f32>
// CHECK:         %[[ALL:.*]] = arith.addi %[[LOOP]]#2
// CHECK:         return %[[ALL]]
// CHECK-LABEL: func.func @smooth_round(
// CHECK:         csl_stencil.tiled_loop (%{{.*}}) = (%c0) to (%c94) step (%c32)
// CHECK-SAME:      ins ({{.*}}memref<100xf32>) outs (
// CHECK:           func.call @smooth(
// CHECK:         stencil.above = array<i64: 3>, stencil.axes = array<i64: 0>, stencil.below = array<i64: 3>, stencil.steps = 3
func.func @smooth(%a: !field, %b: !field) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %steps = arith.constant 3 : i32
  scf.for %t = %zero to %steps step %one iter_args(%u = %a, %v = %b) -> (!field, !field) : i32 {
    %old = stencil.load %u : !field
    %new = stencil.apply(%in = %old : !whole) -> !inner {
      %left = stencil.access %in [-1] : !whole
      %right = stencil.access %in [1] : !whole
      %i = stencil.index 0 : i32
      %x = arith.sitofp %i : i32 to f32
      %sum = arith.addf %left, %right : f32
      %all = arith.addf %sum, %x : f32
      stencil.return %all : f32
    }
    stencil.store %new to %v : !inner to !field
    %swept = stencil.load %v : !field
    %edge = stencil.apply(%in = %swept : !whole) -> !first {
      %next = stencil.access %in [1] : !whole
      stencil.return %next : f32
    }
    stencil.store %edge to %v : !first to !field
    scf.yield %v, %u : !field, !field
  }
  return
}

// -----

// CHECK-LABEL: func.func @fits(%arg0: !stencil.field<[0, 40] x f32>) {
// CHECK-NOT:   tiled_loop
func.func @fits(%a: !stencil.field<[0, 40] x f32>) {
  return
}

// -----

!field = !stencil.field<[0, 100] x f32>
!whole = !stencil.temp<[0, 100] x f32>

func.func @probe(%u: !field) -> f32 {
  %at = arith.constant 7 : i32
  %cells = stencil.load %u : !field
  // expected-error@+1 {{since this cell goes to a variable or to distant cells, and only one tile holds it}}
  %cell = stencil.extract %cells[%at] : !whole -> f32
  return %cell : f32
}
