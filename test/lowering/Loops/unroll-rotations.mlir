// RUN: wafer-opt %s --allow-unregistered-dialect --wafer-unroll-rotations | FileCheck %s

!m = memref<4xf32>

// Three levels give three bodies. The sum is still carried, and what the
// variables end as follows from the phase.
// CHECK-LABEL: @three
// CHECK-SAME: (%[[A:.*]]: memref<4xf32>, %[[B:.*]]: memref<4xf32>, %[[C:.*]]: memref<4xf32>,
// CHECK:      %[[END:.*]]:2 = scf.for {{.*}} -> (i32, index)
// CHECK:        "step"(%[[A]], %[[B]], %[[C]],
// CHECK:        "step"(%[[B]], %[[C]], %[[A]],
// CHECK:        "step"(%[[C]], %[[A]], %[[B]],
// CHECK:      %[[ONCE:.*]] = arith.select %{{.*}}, %[[B]], %[[A]]
// CHECK:      %[[FIRST:.*]] = arith.select %{{.*}}, %[[C]], %[[ONCE]]
// CHECK:      "end"(%[[FIRST]], %[[END]]#0)
func.func @three(%a: !m, %b: !m, %c: !m, %n: i32) attributes {csl_stencil.unroll} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %end:4 = scf.for %t = %zero to %n step %one iter_args(%x = %a, %sum = %zero, %y = %b, %z = %c) -> (!m, i32, !m, !m) : i32 {
    %next = "step"(%x, %y, %z, %sum) : (!m, !m, !m, i32) -> i32
    scf.yield %y, %next, %z, %x : !m, i32, !m, !m
  }
  "end"(%end#0, %end#1) : (!m, i32) -> ()
  return
}

// The inner loop's arrays depend on how often it has run before.
// CHECK-LABEL: @nested
// CHECK: "step"
// CHECK-NOT: "step"
func.func @nested(%a: !m, %b: !m, %n: i32) attributes {csl_stencil.unroll} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %s = %zero to %n step %one iter_args(%p = %a, %q = %b) -> (!m, !m) : i32 {
    %end:2 = scf.for %t = %zero to %n step %one iter_args(%x = %p, %y = %q) -> (!m, !m) : i32 {
      "step"(%x, %y) : (!m, !m) -> ()
      scf.yield %y, %x : !m, !m
    }
    scf.yield %end#0, %end#1 : !m, !m
  }
  return
}

// CHECK-LABEL: @unmarked
// CHECK: "step"
// CHECK-NOT: "step"
func.func @unmarked(%a: !m, %b: !m, %n: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %t = %zero to %n step %one iter_args(%x = %a, %y = %b) -> (!m, !m) : i32 {
    "step"(%x, %y) : (!m, !m) -> ()
    scf.yield %y, %x : !m, !m
  }
  return
}
