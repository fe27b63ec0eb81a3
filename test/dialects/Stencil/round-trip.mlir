// RUN: wafer-opt %s | wafer-opt --mlir-print-op-generic | wafer-opt | FileCheck %s

!field = !stencil.field<[0, 9] x [-1, 7] x f32>
!temp = !stencil.temp<[0, 9] x [-1, 7] x f32>
!profile = !stencil.temp<* x [0, 6] x f32>
!inner = !stencil.temp<[1, 8] x [0, 6] x f32>

// CHECK-LABEL: @sweep
// CHECK: stencil.alloc : !stencil.field<[0, 9] x [-1, 7] x f32>
// CHECK: %[[IN:.*]] = stencil.load %arg0 : !stencil.field<[0, 9] x [-1, 7] x f32>
// CHECK: stencil.apply(%[[X:.*]] = %[[IN]] : !stencil.temp<[0, 9] x [-1, 7] x f32>, %{{.*}} = %arg1 : !stencil.temp<* x [0, 6] x f32>) -> !stencil.temp<[1, 8] x [0, 6] x f32> {
// CHECK:   stencil.access %[[X]] [-1, 1] : !stencil.temp<[0, 9] x [-1, 7] x f32>{{$}}
// CHECK:   stencil.index 1 : i32
// CHECK:   stencil.return %{{.*}} : f32
// CHECK: stencil.store %{{.*}} to %{{.*}} : !stencil.temp<[1, 8] x [0, 6] x f32> to !stencil.field<[0, 9] x [-1, 7] x f32>
// CHECK: stencil.reduce max %{{.*}} from %arg2 : !stencil.temp<[1, 8] x [0, 6] x f32> -> f32
// CHECK: stencil.extract %[[IN]][%arg3, %arg3] : !stencil.temp<[0, 9] x [-1, 7] x f32> -> f32
// CHECK: stencil.insert %{{.*}} into %arg0[%arg3, %arg3] : f32 into !stencil.field<[0, 9] x [-1, 7] x f32>
func.func @sweep(%u: !field, %damping: !profile, %least: f32, %i: i32) -> f32 {
  %v = stencil.alloc : !field
  %in = stencil.load %u : !field
  %out = stencil.apply(%x = %in : !temp, %d = %damping : !profile) -> !inner {
    %0 = stencil.access %x [-1, 1] : !temp
    %1 = stencil.access %d [0, 0] : !profile
    %j = stencil.index 1 : i32
    %2 = arith.mulf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %out to %v : !inner to !field
  %most = stencil.reduce max %out from %least : !inner -> f32
  %cell = stencil.extract %in[%i, %i] : !temp -> f32
  stencil.insert %cell into %u[%i, %i] : f32 into !field
  return %most : f32
}

// CHECK-LABEL: @recurrence
// CHECK: attributes {scan_axis = 1 : i64, scan_backward}
func.func @recurrence(%in: !temp) -> !inner {
  %out = stencil.apply(%x = %in : !temp) -> !inner attributes {scan_axis = 1, scan_backward} {
    %0 = stencil.access %x [0, 1] : !temp
    stencil.return %0 : f32
  }
  return %out : !inner
}

!blocks = !stencil.temp<[0, 9] x tensor<3xi32>>

// CHECK-LABEL: @tensorized
// CHECK: stencil.access %{{.*}} [0] : !stencil.temp<[0, 9] x tensor<3xi32>> -> tensor<2xi32>
func.func @tensorized(%in: !blocks) {
  %out = stencil.apply(%x = %in : !blocks) -> !blocks {
    %0 = stencil.access %x [0] : !blocks -> tensor<2xi32>
    stencil.return %0 : tensor<2xi32>
  }
  return
}
