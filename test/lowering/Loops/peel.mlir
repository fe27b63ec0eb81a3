// A last, shorter chunk gets its own code, with constant sizes.
// RUN: wafer-opt %s --csl-stencil-tiled-loop-to-scf --canonicalize | FileCheck %s

// CHECK: scf.for %[[Z:.*]] = %c0 to %c16 step %c8
// CHECK:   memref.subview %arg0[0, 0, %[[Z]]] [1, 1, 8]
// CHECK: }
// CHECK: memref.subview %arg0[0, 0, 16] [1, 1, 5]
func.func @remainder(%u: memref<1x1x21xf32>, %zero: f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c21 = arith.constant 21 : index
  csl_stencil.tiled_loop (%z) = (%c0) to (%c21) step (%c8) outs (%out = %u : memref<1x1x21xf32>) {
    %size = affine.min affine_map<(z) -> (8, 21 - z)>(%z)
    %part = memref.subview %out[0, 0, %z] [1, 1, %size] [1, 1, 1]
        : memref<1x1x21xf32> to memref<1x1x?xf32, strided<[21, 21, 1], offset: ?>>
    csl_stencil.vector move(%zero) into %part : (f32) into memref<1x1x?xf32, strided<[21, 21, 1], offset: ?>>
    csl_stencil.yield
  }
  return
}
