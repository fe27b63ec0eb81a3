// RUN: wafer-opt --split-input-file --raise-to-stencil --mlir-print-local-scope %s | FileCheck %s

// Axes come from strides, not from the order of the loops.
// CHECK-LABEL: @columns_outermost(
// CHECK-SAME: <[1, 19] x [0, 30] x f32> {stencil.name = "out"}
// CHECK-SAME: <[0, 20] x [0, 30] x f32> {stencil.name = "in"}
// CHECK-NOT: scf.for
// CHECK: stencil.access %{{.*}} [-1, 0]
// CHECK: stencil.access %{{.*}} [1, 0]
func.func @columns_outermost(%out: memref<20x30xf32> {wafer.name = "out"}, %in: memref<20x30xf32> {wafer.name = "in"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c19 = arith.constant 19 : index
  %c30 = arith.constant 30 : index
  scf.for %x = %c0 to %c30 step %c1 {
    scf.for %y = %c1 to %c19 step %c1 {
      %above = arith.subi %y, %c1 : index
      %below = arith.addi %y, %c1 : index
      %a = memref.load %in[%above, %x] : memref<20x30xf32>
      %b = memref.load %in[%below, %x] : memref<20x30xf32>
      %sum = arith.addf %a, %b : f32
      memref.store %sum, %out[%y, %x] : memref<20x30xf32>
    }
  }
  return
}

// -----

// A swap stays a loop that carries fields, and its count stays an argument.
// CHECK-LABEL: @swap(
// CHECK-SAME: %[[STEPS:arg[0-9]+]]: i32
// CHECK: scf.for {{.*}} to %[[STEPS]] {{.*}} iter_args(%[[U:.*]] = %{{.*}}, %[[V:.*]] = %
// CHECK: stencil.load %[[U]]
// CHECK: stencil.access %{{.*}} [-1]
// CHECK: stencil.store %{{.*}} to %[[V]] : !stencil.temp<[1, 40] x f32>
// CHECK: scf.yield %[[V]], %[[U]]
func.func @swap(%a: memref<40xf32> {wafer.name = "a"}, %b: memref<40xf32> {wafer.name = "b"}, %steps: i32 {wafer.name = "steps"}) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  scf.for %t = %zero to %steps step %one iter_args(%u = %a, %v = %b) -> (memref<40xf32>, memref<40xf32>) : i32 {
    scf.for %i = %c1 to %c40 step %c1 {
      %left = arith.subi %i, %c1 : index
      %value = memref.load %u[%left] : memref<40xf32>
      memref.store %value, %v[%i] : memref<40xf32>
    }
    scf.yield %v, %u : memref<40xf32>, memref<40xf32>
  }
  return
}

// -----

// A guard on position narrows the box, and leaves no condition behind.
// CHECK-LABEL: @guard(
// CHECK: stencil.apply{{.*}} -> !stencil.temp<[0, 39] x f32>
// CHECK-NOT: {{scf.if|arith.select}}
// CHECK: stencil.store
func.func @guard(%out: memref<40xf32> {wafer.name = "out"}, %in: memref<40xf32> {wafer.name = "in"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c39 = arith.constant 39 : index
  %c40 = arith.constant 40 : index
  scf.for %i = %c0 to %c40 step %c1 {
    %inside = arith.cmpi slt, %i, %c39 : index
    scf.if %inside {
      %right = arith.addi %i, %c1 : index
      %next = memref.load %in[%right] : memref<40xf32>
      %here = memref.load %in[%i] : memref<40xf32>
      %slope = arith.subf %next, %here : f32
      memref.store %slope, %out[%i] : memref<40xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @sum(
// CHECK-SAME: %[[START:arg[0-9]+]]: f32
// CHECK: %[[TOTAL:.*]] = stencil.reduce sum %{{.*}} from %[[START]] : !stencil.temp<[0, 40] x f32>
// CHECK: return %[[TOTAL]]
func.func @sum(%in: memref<40xf32> {wafer.name = "in"}, %start: f32 {wafer.name = "total"}) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %total = scf.for %i = %c0 to %c40 step %c1 iter_args(%partial = %start) -> f32 {
    %value = memref.load %in[%i] : memref<40xf32>
    %next = arith.addf %partial, %value : f32
    scf.yield %next : f32
  }
  return %total : f32
}
