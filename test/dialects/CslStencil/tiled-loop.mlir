// RUN: wafer-opt %s | wafer-opt --mlir-print-op-generic | wafer-opt | FileCheck %s
// RUN: wafer-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK-LABEL: @tensors
// CHECK: %[[R:.*]] = csl_stencil.tiled_loop (%{{.*}}, %{{.*}}) = (%c0, %c0) to (%c24, %c24) step (%c4, %c4) ins (%[[IN:.*]] = %arg0 : tensor<24x24xf32>) outs (%{{.*}} = %arg1 : tensor<24x24xf32>) {
// CHECK:   tensor.extract_slice %[[IN]]
// CHECK:   csl_stencil.yield %{{.*}} : tensor<24x24xf32>
// CHECK: return %[[R]]
// GENERIC: iterator_types = ["parallel", "parallel"]
func.func @tensors(%u: tensor<24x24xf32>, %v: tensor<24x24xf32>) -> tensor<24x24xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c24 = arith.constant 24 : index
  %r = csl_stencil.tiled_loop (%i, %j) = (%c0, %c0) to (%c24, %c24) step (%c4, %c4)
      ins (%in = %u : tensor<24x24xf32>) outs (%out = %v : tensor<24x24xf32>) {
    %tile = tensor.extract_slice %in[%i, %j] [4, 4] [1, 1] : tensor<24x24xf32> to tensor<4x4xf32>
    %next = tensor.insert_slice %tile into %out[%i, %j] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<24x24xf32>
    csl_stencil.yield %next : tensor<24x24xf32>
  }
  return %r : tensor<24x24xf32>
}

// CHECK-LABEL: @memrefs
// CHECK-NEXT: {{^ *}}csl_stencil.tiled_loop (%{{.*}}) = (%arg2) to (%arg2) step (%arg2) ins (%{{.*}} = %arg0 : memref<8xf32>) outs (%{{.*}} = %arg1 : memref<8xf32>) iterators ["reduction"] {
// CHECK:   csl_stencil.yield{{$}}
// CHECK: } {note}
// GENERIC: iterator_types = ["reduction"]
func.func @memrefs(%u: memref<8xf32>, %v: memref<8xf32>, %n: index) {
  csl_stencil.tiled_loop (%i) = (%n) to (%n) step (%n)
      ins (%in = %u : memref<8xf32>) outs (%out = %v : memref<8xf32>) iterators ["reduction"] {
    memref.copy %in, %out : memref<8xf32> to memref<8xf32>
    csl_stencil.yield
  } {note}
  return
}

// Only the tensor output has a result.
// CHECK-LABEL: @mixed
// CHECK-NEXT: %{{[0-9]+}} = csl_stencil.tiled_loop {{.*}} outs (%{{.*}} = %arg0 : memref<8xf32>, %[[T:.*]] = %arg1 : tensor<8xf32>) {
// CHECK-NEXT: csl_stencil.yield %[[T]] : tensor<8xf32>
func.func @mixed(%m: memref<8xf32>, %t: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %r = csl_stencil.tiled_loop (%i) = (%n) to (%n) step (%n)
      outs (%a = %m : memref<8xf32>, %b = %t : tensor<8xf32>) {
    csl_stencil.yield %b : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}
