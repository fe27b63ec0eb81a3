// RUN: wafer-opt %s --wafer-hoist-invariants | FileCheck %s

// Invariants leave both regions. What either region defines is not invariant.
// CHECK-LABEL: @while
// CHECK-NEXT: arith.mulf %arg0, %arg0
// CHECK-NEXT: arith.divf %arg0, %arg1
// CHECK-NEXT: scf.while
// CHECK-NEXT:   arith.subf
// CHECK-NEXT:   arith.cmpf
// CHECK:      } do {
// CHECK-NEXT: ^bb0
// CHECK-NEXT:   arith.negf
// CHECK-NEXT:   arith.addf
func.func @while(%a: f32, %b: f32) {
  scf.while (%x = %b) : (f32) -> f32 {
    %limit = arith.mulf %a, %a : f32
    %left = arith.subf %x, %a : f32
    %more = arith.cmpf olt, %left, %limit : f32
    scf.condition(%more) %left : f32
  } do {
  ^body(%y: f32):
    %step = arith.divf %a, %b : f32
    %back = arith.negf %y : f32
    %next = arith.addf %back, %step : f32
    scf.yield %next : f32
  }
  return
}

// An op leaves our loop and the one around it. A division may trap, so it stays.
// CHECK-LABEL: @tiled
// CHECK-NEXT: arith.muli %arg1, %arg1
// CHECK-NEXT: scf.for
// CHECK-NEXT:   csl_stencil.tiled_loop
// CHECK-NEXT:     arith.divsi
// CHECK-NEXT:     arith.addi
func.func @tiled(%u: memref<8xindex>, %n: index) {
  scf.for %t = %n to %n step %n {
    csl_stencil.tiled_loop (%z) = (%n) to (%n) step (%n) outs (%out = %u : memref<8xindex>) {
      %square = arith.muli %n, %n : index
      %ratio = arith.divsi %square, %n : index
      %at = arith.addi %z, %square : index
      memref.store %ratio, %out[%at] : memref<8xindex>
      csl_stencil.yield
    }
  }
  return
}

// CHECK-LABEL: csl.task @descriptors
// CHECK: csl.dsd
// CHECK-NEXT: scf.while
// CHECK: csl.builtin
csl.module @pe {
  csl.var @u[8] : f32
  csl.var @more : i1
  csl.task @descriptors id 8 {
    scf.while : () -> () {
      %more = csl.read @more : i1
      scf.condition(%more)
    } do {
      %one = arith.constant 1 : index
      %u = csl.address @u : !csl.ptr<f32>
      %all = csl.dsd %u offset %one extents [%one] strides [%one] : !csl.ptr<f32>
      csl.builtin fnegs(%all, %all) : !csl.dsd
      scf.yield
    }
    csl.return
  }
}

!field = !stencil.field<[0, 4] x [0, 4] x [0, 4] x f32>
!temp = !stencil.temp<[0, 4] x [0, 4] x [0, 4] x f32>

// The loop writes %a only through a swap, and never %k.
// CHECK-LABEL: @fields
// CHECK-NEXT: %[[K:.*]] = stencil.load %arg2
// CHECK-NEXT: csl_stencil.exchange %[[K]]
// CHECK-NEXT: scf.while
// CHECK:      } do {
// CHECK:        %[[A:.*]] = stencil.load %arg0
// CHECK-NEXT:   csl_stencil.exchange %[[A]]
func.func @fields(%a: !field, %b: !field, %k: !field, %more: i1) {
  scf.while (%u = %a, %v = %b) : (!field, !field) -> (!field, !field) {
    scf.condition(%more) %u, %v : !field, !field
  } do {
  ^body(%u: !field, %v: !field):
    %0 = stencil.load %k : !field
    %1 = csl_stencil.exchange %0 <star [1, 0, 0, 0]> z [0, 4] : !temp
    %2 = stencil.load %a : !field
    %3 = csl_stencil.exchange %2 <star [1, 0, 0, 0]> z [0, 4] : !temp
    stencil.store %3 to %v : !temp to !field
    scf.yield %v, %u : !field, !field
  }
  return
}
