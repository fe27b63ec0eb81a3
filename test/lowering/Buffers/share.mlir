// RUN: wafer-opt %s --wafer-share-buffers | FileCheck %s

// CHECK: memref.global "private" @[[FIRST:.*]] : memref<30xf32>
// CHECK: memref.global "private" @[[SECOND:.*]] : memref<8xf32>
// CHECK-NOT: memref.global
// CHECK: func.func
func.func @lifetimes(%n: index, %x: f32) {
  // CHECK: memref.get_global @[[FIRST]]
  %early = memref.alloc() : memref<30xf32>
  memref.store %x, %early[%n] : memref<30xf32>
  // Its turn comes after the last use of %early.
  // CHECK: memref.get_global @[[FIRST]]
  %kept = memref.alloc() : memref<2x5xf32>
  scf.for %i = %n to %n step %n {
    memref.store %x, %kept[%i, %i] : memref<2x5xf32>
    // The next turn of the loop reads %kept again.
    // CHECK: memref.get_global @[[SECOND]]
    %inner = memref.alloc() : memref<8xf32>
    memref.store %x, %inner[%i] : memref<8xf32>
  }
  return
}
