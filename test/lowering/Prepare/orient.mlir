// RUN: wafer-opt %s --split-input-file --verify-diagnostics --stencil-orient | FileCheck %s

!plane = !stencil.temp<[0, 8] x [0, 6] x f32>
// CHECK-LABEL: @padded(%arg0: !stencil.temp<[0, 8] x [0, 6] x * x f32>)
// CHECK-SAME: stencil.source_axes = array<i64: 0, 1, -1>
// CHECK: stencil.access %{{.*}} [-1, 0, 0]
func.func @padded(%in: !plane) {
  %out = stencil.apply(%x = %in : !plane) -> !stencil.temp<[1, 8] x [0, 6] x f32> {
    %0 = stencil.access %x [-1, 0] : !plane
    stencil.return %0 : f32
  }
  return
}

// -----

!plane = !stencil.temp<[0, 8] x [0, 6] x f32>
// The recurrence's axis moves inside the PE.
// CHECK-LABEL: @recurrence(%arg0: !stencil.temp<[0, 6] x * x [0, 8] x f32>)
// CHECK-SAME: stencil.source_axes = array<i64: 1, -1, 0>
// CHECK: scan_axis = 2
// CHECK: stencil.access %{{.*}} [0, 0, -1]
// CHECK: stencil.index 0
func.func @recurrence(%in: !plane) {
  %out = stencil.apply(%x = %in : !plane) -> !stencil.temp<[1, 8] x [0, 6] x f32> attributes {scan_axis = 0} {
    %0 = stencil.access %x [-1, 0] : !plane
    %j = stencil.index 1 : i32
    stencil.return %0 : f32
  }
  return
}

// -----

!plane = !stencil.temp<[0, 8] x [0, 6] x f32>
func.func @two_recurrences(%in: !plane, %c: f32) {
  // expected-note @+1 {{the earlier recurrence is here}}
  %down = stencil.apply(%x = %in : !plane) -> !plane attributes {scan_axis = 0} {
    stencil.return %c : f32
  }
  // expected-error @+1 {{runs along another axis than an earlier one}}
  %across = stencil.apply(%x = %in : !plane) -> !plane attributes {scan_axis = 1} {
    stencil.return %c : f32
  }
  return
}
