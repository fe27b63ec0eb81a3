// RUN: wafer-opt %s --csl-stencil-expand-exchanges --canonicalize | FileCheck %s

// The second hop forwards what the first brought. Nothing goes where no read is.
// CHECK-LABEL: @star
// CHECK: %[[OWN:.*]] = memref.subview %arg0[0, 0, 1] [1, 1, 6]
// CHECK: memref.subview %arg1[0, 0, 0] [1, 1, 6]
// CHECK: csl_stencil.shift [east]
// CHECK: memref.subview %arg1[0, 0, 0] [1, 1, 6]
// CHECK: memref.subview %arg1[0, 1, 0] [1, 1, 6]
// CHECK: csl_stencil.shift [east]
// CHECK: memref.subview %arg1[1, 0, 0] [1, 1, 6]
// CHECK: csl_stencil.shift [north]
// CHECK-NOT: csl_stencil.shift
func.func @star(%u: memref<1x1x8xf32>, %buffer: memref<2x2x6xf32>) {
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  csl_stencil.receive %u[%c1, %c6] <star [2, 0, 0, 1]> into %buffer : memref<1x1x8xf32> into memref<2x2x6xf32>
  return
}

// Along y the rows are as wide as the tile, so that the corners come too.
// CHECK-LABEL: @corners
// CHECK: memref.subview %arg1[1, 1, 0] [3, 2, 8]
// CHECK: csl_stencil.vector move
// CHECK: memref.subview %arg1[3, 1, 0] [1, 2, 8]
// CHECK: memref.subview %arg1[0, 1, 0] [1, 2, 8]
// CHECK: memref.subview %arg1[1, 1, 0] [1, 2, 8]
// CHECK: memref.subview %arg1[4, 1, 0] [1, 2, 8]
// CHECK: csl_stencil.shift [east, west]
// CHECK: memref.subview %arg1[0, 2, 0] [5, 1, 8]
// CHECK: memref.subview %arg1[0, 0, 0] [5, 1, 8]
// CHECK: csl_stencil.shift [south]
func.func @corners(%u: memref<3x2x8xf32>, %buffer: memref<5x3x8xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  csl_stencil.receive %u[%c0, %c8] <tile [1, 1, 1, 0] corners true> into %buffer : memref<3x2x8xf32> into memref<5x3x8xf32>
  return
}

// Seven hops take the code of three.
// CHECK-LABEL: @relay
// CHECK: scf.for %{{.*}} = %c0 to %c3
// CHECK-COUNT-2: csl_stencil.shift [west]
// CHECK-NEXT: }
// CHECK: csl_stencil.shift [west]
func.func @relay(%u: memref<4x4x1xf32>, %buffer: memref<2x4x1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  csl_stencil.receive %u[%c0, %c1] <relay [0, 7, 0, 0] slab [3, 4, 0, 4]> into %buffer : memref<4x4x1xf32> into memref<2x4x1xf32>
  return
}
