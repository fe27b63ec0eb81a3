// Types are converted first and everywhere, so no op around a sweep need be known.
// RUN: wafer-opt %s --allow-unregistered-dialect --stencil-tensorize --mlir-print-local-scope | FileCheck %s

!field = !stencil.field<[0, 4] x [0, 4] x [0, 16] x f32>
!temp = !stencil.temp<[0, 4] x [0, 4] x [0, 16] x f32>
!inner = !stencil.temp<[1, 4] x [0, 4] x [1, 15] x f32>

// CHECK-LABEL: @in_for(
// CHECK-SAME: %arg0: !stencil.field<[0, 4] x [0, 4] x [0, 16] x tensor<1x1x16xf32>>
// CHECK: scf.for {{.*}} -> (![[FIELD:stencil.field<\[0, 4\] x \[0, 4\] x \[0, 16\] x tensor<1x1x16xf32>>]], ![[FIELD]])
// CHECK:   stencil.apply{{.*}} -> !stencil.temp<[1, 4] x [0, 4] x [1, 15] x tensor<1x1x14xf32>>
// CHECK:     %[[A:.*]] = stencil.access %{{.*}} [-1, 0, 1] : {{.*}} -> tensor<1x1x14xf32>
// CHECK:     %[[W:.*]] = tensor.splat %arg3 : tensor<1x1x14xf32>
// CHECK:     %[[P:.*]] = arith.mulf %[[A]], %[[W]] : tensor<1x1x14xf32>
// CHECK:     stencil.return %[[P]] : tensor<1x1x14xf32>
// CHECK:   scf.yield {{.*}} : ![[FIELD]], ![[FIELD]]
func.func @in_for(%a: !field, %b: !field, %n: index, %w: f32) {
  scf.for %t = %n to %n step %n iter_args(%u = %a, %v = %b) -> (!field, !field) {
    %in = stencil.load %u : !field
    %out = stencil.apply(%x = %in : !temp) -> !inner {
      %0 = stencil.access %x [-1, 0, 1] : !temp
      %1 = arith.mulf %0, %w : f32
      stencil.return %1 : f32
    }
    stencil.store %out to %v : !inner to !field
    scf.yield %v, %u : !field, !field
  }
  return
}

// A temp is carried too, through three kinds of loop and branch.
// CHECK-LABEL: @nested(
// CHECK-SAME: -> ![[TEMP:stencil.temp<\[0, 4\] x \[0, 4\] x \[0, 16\] x tensor<1x1x16xf32>>]]
// CHECK: scf.for {{.*}} -> (![[TEMP]])
// CHECK:   scf.while {{.*}} : (![[TEMP]]) -> ![[TEMP]]
// CHECK:     scf.if {{.*}} -> (![[TEMP]])
// CHECK:       arith.cmpf ogt, {{.*}} : tensor<1x1x16xf32>
// CHECK:       arith.select {{.*}} : tensor<1x1x16xi1>, tensor<1x1x16xf32>
func.func @nested(%start: !temp, %n: index, %go: i1, %floor: f32) -> !temp {
  %last = scf.for %t = %n to %n step %n iter_args(%outer = %start) -> !temp {
    %settled = scf.while (%now = %outer) : (!temp) -> !temp {
      scf.condition(%go) %now : !temp
    } do {
    ^body(%now: !temp):
      %next = scf.if %go -> !temp {
        %out = stencil.apply(%x = %now : !temp) -> !temp {
          %0 = stencil.access %x [0, 0, 0] : !temp
          %1 = arith.cmpf ogt, %0, %floor : f32
          %2 = arith.select %1, %0, %floor : f32
          stencil.return %2 : f32
        }
        scf.yield %out : !temp
      } else {
        scf.yield %now : !temp
      }
      scf.yield %next : !temp
    }
    scf.yield %settled : !temp
  }
  return %last : !temp
}

// With a plan, the tensor is a block of columns.
// CHECK-LABEL: @unknown_op(
// CHECK: "other.repeat"(%arg0) ({
// CHECK: ^bb0(%{{.*}}: ![[BLOCKS:stencil.field<\[0, 4\] x \[0, 4\] x \[0, 16\] x tensor<2x4x16xf32>>]]):
// CHECK:   stencil.index 2 : tensor<2x4x14xi32>
// CHECK:   arith.sitofp {{.*}} : tensor<2x4x14xi32> to tensor<2x4x14xf32>
// CHECK:   "other.again"(%{{.*}}) : (![[BLOCKS]]) -> ()
// CHECK: }) : (![[BLOCKS]]) -> ![[BLOCKS]]
func.func @unknown_op(%a: !field)
    attributes {csl_stencil.grid = #csl_stencil.grid<origin [0, 0] block [2, 4] pes [2, 1]>} {
  %r = "other.repeat"(%a) ({
  ^turn(%u: !field):
    %out = stencil.apply() -> !inner {
      %0 = stencil.index 2 : i32
      %1 = arith.sitofp %0 : i32 to f32
      stencil.return %1 : f32
    }
    stencil.store %out to %u : !inner to !field
    "other.again"(%u) : (!field) -> ()
  }) : (!field) -> !field
  return
}
