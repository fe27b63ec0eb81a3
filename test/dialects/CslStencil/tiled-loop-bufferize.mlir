// RUN: wafer-opt %s --one-shot-bufferize --cse --canonicalize | FileCheck %s

!column = tensor<1x1x24xf32>
!chunk = tensor<1x1x8xf32>

// The loop keeps its form, loses its result, and needs no buffer of its own.
// CHECK-LABEL: @in_place(
// CHECK-SAME: %[[U:.*]]: memref<1x1x24xf32>, %[[V:.*]]: memref<1x1x24xf32>)
// CHECK-NOT: memref.alloc
// CHECK: {{^ *}}csl_stencil.tiled_loop (%[[Z:.*]]) = {{.*}} ins (%[[IN:.*]] = %[[U]] : memref<1x1x24xf32>) outs (%[[OUT:.*]] = %[[V]] : memref<1x1x24xf32>) {
// CHECK-NEXT: %[[FROM:.*]] = memref.subview %[[IN]][0, 0, %[[Z]]]
// CHECK-NEXT: %[[TO:.*]] = memref.subview %[[OUT]][0, 0, %[[Z]]]
// CHECK-NEXT: csl_stencil.vector neg(%[[FROM]]) into %[[TO]]
// CHECK-NEXT: csl_stencil.yield{{$}}
// CHECK-NOT: memref.copy
// CHECK: return
func.func @in_place(%um: memref<1x1x24xf32>, %vm: memref<1x1x24xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c24 = arith.constant 24 : index
  %u = bufferization.to_tensor %um restrict : memref<1x1x24xf32> to !column
  %v = bufferization.to_tensor %vm restrict writable : memref<1x1x24xf32> to !column
  %r = csl_stencil.tiled_loop (%z) = (%c0) to (%c24) step (%c8)
      ins (%in = %u : !column) outs (%out = %v : !column) {
    %from = tensor.extract_slice %in[0, 0, %z] [1, 1, 8] [1, 1, 1] : !column to !chunk
    %to = tensor.extract_slice %out[0, 0, %z] [1, 1, 8] [1, 1, 1] : !column to !chunk
    %negated = csl_stencil.vector neg(%from) into %to : (!chunk) into !chunk -> !chunk
    %next = tensor.insert_slice %negated into %out[0, 0, %z] [1, 1, 8] [1, 1, 1] : !chunk into !column
    csl_stencil.yield %next : !column
  }
  bufferization.materialize_in_destination %r in writable %vm : (!column, memref<1x1x24xf32>) -> ()
  return
}

// A tensor that is both input and output is copied, or later tiles would read
// what earlier ones wrote.
// CHECK-LABEL: @input_is_output(
// CHECK-SAME: %[[U:.*]]: memref<24xf32>,
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: memref.copy %[[U]], %[[COPY]]
// CHECK: csl_stencil.tiled_loop
// CHECK-SAME: %[[COPY]] : memref<24xf32>
func.func @input_is_output(%um: memref<24xf32>, %n: index, %k: index) -> f32 {
  %u = bufferization.to_tensor %um restrict writable : memref<24xf32> to tensor<24xf32>
  %r = csl_stencil.tiled_loop (%z) = (%k) to (%n) step (%k)
      ins (%in = %u : tensor<24xf32>) outs (%out = %u : tensor<24xf32>) {
    %before = arith.subi %z, %k : index
    %cell = tensor.extract %in[%before] : tensor<24xf32>
    %next = tensor.insert %cell into %out[%z] : tensor<24xf32>
    csl_stencil.yield %next : tensor<24xf32>
  }
  %last = tensor.extract %r[%k] : tensor<24xf32>
  return %last : f32
}

// Outputs that trade places are both set aside before either is overwritten.
// CHECK-LABEL: @swap(
// CHECK: outs (%[[A:.*]] = %arg0 : memref<4xf32>, %[[B:.*]] = %arg1 : memref<4xf32>)
// CHECK: memref.copy %[[B]], %[[OLD_B:.*]] :
// CHECK: memref.copy %[[A]], %[[OLD_A:.*]] :
// CHECK: memref.copy %[[OLD_B]], %[[A]]
// CHECK: memref.copy %[[OLD_A]], %[[B]]
func.func @swap(%am: memref<4xf32>, %bm: memref<4xf32>, %n: index, %k: index) -> f32 {
  %a = bufferization.to_tensor %am restrict writable : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_tensor %bm restrict writable : memref<4xf32> to tensor<4xf32>
  %r:2 = csl_stencil.tiled_loop (%z) = (%k) to (%n) step (%k)
      outs (%x = %a : tensor<4xf32>, %y = %b : tensor<4xf32>) iterators ["reduction"] {
    csl_stencil.yield %y, %x : tensor<4xf32>, tensor<4xf32>
  }
  %cell = tensor.extract %r#0[%k] : tensor<4xf32>
  return %cell : f32
}
