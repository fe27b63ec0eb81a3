// RUN: wafer-opt %s --stencil-serialise | FileCheck %s

!field = !stencil.field<[0, 9] x f32>
!temp = !stencil.temp<[0, 9] x f32>
!inner = !stencil.temp<[1, 9] x f32>

// Swapped fields are never one field.
// CHECK-LABEL: @swapped
// CHECK-NOT: stencil.alloc
func.func @swapped(%a: !field, %b: !field, %n: index) {
  scf.for %t = %n to %n step %n iter_args(%u = %a, %v = %b) -> (!field, !field) {
    %in = stencil.load %u : !field
    %out = stencil.apply(%x = %in : !temp) -> !inner {
      %0 = stencil.access %x [-1] : !temp
      stencil.return %0 : f32
    }
    stencil.store %out to %v : !inner to !field
    scf.yield %v, %u : !field, !field
  }
  return
}

// After `u = v` they are, so the sweep must not see its own writes.
// CHECK-LABEL: @assigned
// CHECK: iter_args(%{{.*}} = %arg0, %[[V:.*]] = %arg1)
// CHECK: %[[SCRATCH:.*]] = stencil.alloc : !stencil.field<[1, 9] x f32>
// CHECK: stencil.store %{{.*}} to %[[SCRATCH]]
// CHECK: stencil.load %[[SCRATCH]]
// CHECK: stencil.store %{{.*}} to %[[V]]
func.func @assigned(%a: !field, %b: !field, %n: index) {
  scf.for %t = %n to %n step %n iter_args(%u = %a, %v = %b) -> (!field, !field) {
    %in = stencil.load %u : !field
    %out = stencil.apply(%x = %in : !temp) -> !inner {
      %0 = stencil.access %x [-1] : !temp
      stencil.return %0 : f32
    }
    stencil.store %out to %v : !inner to !field
    scf.yield %v, %v : !field, !field
  }
  return
}

// An update of each cell from itself, or from cells that it never writes.
// CHECK-LABEL: @in_place
// CHECK-NOT: stencil.alloc
func.func @in_place(%u: !field) {
  %in = stencil.load %u : !field
  %edge = stencil.apply(%x = %in : !temp) -> !stencil.temp<[0, 2] x f32> {
    %0 = stencil.access %x [0] : !temp
    %1 = stencil.access %x [2] : !temp
    %2 = arith.addf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %edge to %u : !stencil.temp<[0, 2] x f32> to !field
  return
}

// The old contents are set aside before they are overwritten.
// CHECK-LABEL: @exchange_contents
// CHECK: %[[SAVED:.*]] = stencil.alloc
// CHECK: stencil.store %{{.*}} to %[[SAVED]]
// CHECK: stencil.store %{{.*}} to %arg1
// CHECK: stencil.load %[[SAVED]]
// CHECK: stencil.store %{{.*}} to %arg0
func.func @exchange_contents(%u: !field, %v: !field) {
  %a = stencil.load %u : !field
  %b = stencil.load %v : !field
  stencil.store %a to %v : !temp to !field
  stencil.store %b to %u : !temp to !field
  return
}
