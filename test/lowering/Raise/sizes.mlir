// A pointer is bytes and an offset, and its field is as large as the accesses reach.

// RUN: wafer-opt --raise-to-stencil=sizes=25 --mlir-print-local-scope %s | FileCheck %s
// RUN: not wafer-opt --raise-to-stencil %s 2>&1 | FileCheck %s --check-prefix=UNSIZED

// UNSIZED: error: has 1 arguments that are sizes
// CHECK-LABEL: @scale(
// CHECK-SAME: !stencil.field<[0, 25] x f32> {stencil.name = "data"}, %[[FACTOR:.*]]: f32 {stencil.name = "factor"})
// CHECK: arith.mulf %{{.*}}, %[[FACTOR]]
func.func @scale(%data: memref<?xi8> {wafer.name = "data"}, %n: index {wafer.name = "n"}, %factor: f32 {wafer.name = "factor"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %n step %c1 {
    %offset = arith.muli %i, %c4 : index
    %cell = memref.view %data[%offset][] : memref<?xi8> to memref<f32>
    %value = memref.load %cell[] : memref<f32>
    %scaled = arith.mulf %value, %factor : f32
    memref.store %scaled, %cell[] : memref<f32>
  }
  return
}
