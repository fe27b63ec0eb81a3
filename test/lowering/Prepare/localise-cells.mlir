// RUN: wafer-opt %s --stencil-localise-cells --canonicalize | FileCheck %s

!field = !stencil.field<[0, 20] x [0, 9] x f32>
!temp = !stencil.temp<[0, 20] x [0, 9] x f32>

// Only the distant cell, and the one that moves, are told to every PE.
// CHECK-LABEL: @source
// CHECK: %[[FAR:.*]] = stencil.extract
// CHECK-NOT: stencil.extract
// CHECK: stencil.apply({{.*}}) -> !stencil.temp<[3, 4] x [3, 4] x f32>
// CHECK:   %[[NEAR:.*]] = stencil.access %{{.*}} [0, 1]
// CHECK:   %[[SUM:.*]] = arith.addf %[[NEAR]], %[[FAR]]
// CHECK:   stencil.return %[[SUM]]
// CHECK: stencil.store
// CHECK: stencil.insert %[[FAR]]
func.func @source(%u: !field, %moving: i32) {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %last = arith.constant 19 : i32
  %in = stencil.load %u : !field
  %near = stencil.extract %in[%three, %four] : !temp -> f32
  %far = stencil.extract %in[%last, %three] : !temp -> f32
  %sum = arith.addf %near, %far : f32
  stencil.insert %sum into %u[%three, %three] : f32 into !field
  stencil.insert %far into %u[%moving, %three] : f32 into !field
  return
}
