// RUN: wafer-opt %s --stencil-normalise | FileCheck %s
// RUN: wafer-opt %s --stencil-normalise=reciprocal=false | FileCheck %s --check-prefix=DIVIDE

!in = !stencil.temp<[0, 9] x f32>
!out = !stencil.temp<[1, 8] x f32>

// 0.25 a - 2 u + 0.25 b - u: one product for both neighbours, one for u.
// CHECK-LABEL: @groups
// CHECK-DAG: %[[QUARTER:.*]] = arith.constant 2.500000e-01
// CHECK: stencil.apply
// CHECK:      %[[A:.*]] = stencil.access %{{.*}} [-1]
// CHECK-NEXT: %[[B:.*]] = stencil.access %{{.*}} [1]
// CHECK-NEXT: %[[PAIR:.*]] = arith.addf %[[A]], %[[B]]
// CHECK-NEXT: %[[FIRST:.*]] = arith.mulf %[[PAIR]],
// CHECK-NEXT: %[[U:.*]] = stencil.access %{{.*}} [0]
// CHECK-NEXT: %[[ALL:.*]] = math.fma %[[U]], %{{.*}}, %[[FIRST]]
// CHECK-NEXT: stencil.return %[[ALL]]
func.func @groups(%in: !in) -> !out {
  %quarter = arith.constant 0.25 : f32
  %two = arith.constant 2.0 : f32
  %out = stencil.apply(%x = %in : !in) -> !out {
    %a = stencil.access %x [-1] : !in
    %u = stencil.access %x [0] : !in
    %b = stencil.access %x [1] : !in
    %0 = arith.mulf %quarter, %a : f32
    %1 = arith.mulf %two, %u : f32
    %2 = arith.subf %0, %1 : f32
    %3 = arith.mulf %b, %quarter : f32
    %4 = arith.addf %2, %3 : f32
    %5 = arith.subf %4, %u : f32
    stencil.return %5 : f32
  }
  return %out : !out
}

// u + dt (a - u) keeps its difference, and dt / h leaves the sweep.
// CHECK-LABEL: @small_step
// CHECK: %[[RATE:.*]] = arith.divf %arg1, %arg2
// CHECK: stencil.apply
// CHECK: %[[CHANGE:.*]] = arith.subf
// CHECK-NEXT: math.fma %[[CHANGE]], %[[RATE]],
func.func @small_step(%in: !in, %dt: f32, %h: f32) -> !out {
  %out = stencil.apply(%x = %in : !in) -> !out {
    %a = stencil.access %x [-1] : !in
    %u = stencil.access %x [0] : !in
    %rate = arith.divf %dt, %h : f32
    %0 = arith.subf %a, %u : f32
    %1 = arith.mulf %rate, %0 : f32
    %2 = arith.addf %u, %1 : f32
    stencil.return %2 : f32
  }
  return %out : !out
}

// 1 + 1e-10 is no float, so u + 1e-10 u stays two terms.
// CHECK-LABEL: @inexact_merge
// CHECK: %[[U:.*]] = stencil.access
// CHECK-NEXT: math.fma %[[U]], %{{.*}}, %[[U]]
func.func @inexact_merge(%in: !in) -> !out {
  %tiny = arith.constant 1.0e-10 : f32
  %out = stencil.apply(%x = %in : !in) -> !out {
    %u = stencil.access %x [0] : !in
    %0 = arith.mulf %tiny, %u : f32
    %1 = arith.addf %u, %0 : f32
    stencil.return %1 : f32
  }
  return %out : !out
}

// u - u is NaN where u is, so the read must stay.
// CHECK-LABEL: @cancelling
// CHECK: %[[U:.*]] = stencil.access
// CHECK-NEXT: arith.mulf %[[U]],
func.func @cancelling(%in: !in) -> !out {
  %out = stencil.apply(%x = %in : !in) -> !out {
    %u = stencil.access %x [0] : !in
    %0 = arith.subf %u, %u : f32
    stencil.return %0 : f32
  }
  return %out : !out
}

// CHECK-LABEL: @division
// CHECK: %[[INVERSE:.*]] = arith.divf %{{.*}}, %arg1
// CHECK: stencil.apply
// CHECK: arith.mulf %{{.*}}, %[[INVERSE]]
// DIVIDE-LABEL: @division
// DIVIDE: stencil.apply
// DIVIDE: arith.divf %{{.*}}, %arg1
func.func @division(%in: !in, %h: f32) -> !out {
  %out = stencil.apply(%x = %in : !in) -> !out {
    %u = stencil.access %x [0] : !in
    %a = stencil.access %x [1] : !in
    %0 = arith.addf %u, %a : f32
    %1 = arith.divf %0, %h : f32
    stencil.return %1 : f32
  }
  return %out : !out
}

// With no sum near it, a quotient has no rounding to hide in.
// CHECK-LABEL: @lone_division
// CHECK: stencil.apply
// CHECK: arith.divf %{{.*}}, %arg1
func.func @lone_division(%in: !in, %h: f32) -> !out {
  %out = stencil.apply(%x = %in : !in) -> !out {
    %u = stencil.access %x [0] : !in
    %0 = arith.divf %u, %h : f32
    stencil.return %0 : f32
  }
  return %out : !out
}

// Neither 1e30 * 1e30 nor 1 / 1e-40 is a float, so those stay as written.
// CHECK-LABEL: @out_of_range
// CHECK: stencil.apply
// CHECK: arith.divf
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: arith.mulf
func.func @out_of_range(%in: !in) -> !out {
  %huge = arith.constant 1.0e+30 : f32
  %denormal = arith.constant 1.0e-40 : f32
  %out = stencil.apply(%x = %in : !in) -> !out {
    %u = stencil.access %x [0] : !in
    %0 = arith.divf %u, %denormal : f32
    %1 = arith.mulf %0, %huge : f32
    %2 = arith.mulf %1, %huge : f32
    stencil.return %2 : f32
  }
  return %out : !out
}

// A quotient that is rounded to a whole number must be exact.
// CHECK-LABEL: @floor_of_quotient
// CHECK: stencil.apply
// CHECK: arith.divf %{{.*}}, %arg1
func.func @floor_of_quotient(%in: !in, %h: f32) -> !out {
  %out = stencil.apply(%x = %in : !in) -> !out {
    %u = stencil.access %x [0] : !in
    %0 = arith.divf %u, %h : f32
    %1 = arith.addf %0, %h : f32
    %2 = math.floor %1 : f32
    stencil.return %2 : f32
  }
  return %out : !out
}

// u + 0.1 (0.3 a + 0.6 b) is u + 0.06 (b + 0.5 a): two multiply-adds, and u is
// still added once, at the end.
// CHECK-LABEL: @inner_weight
// CHECK-DAG: %[[HALF:.*]] = arith.constant 5.000000e-01
// CHECK-DAG: %[[OUTER:.*]] = arith.constant 0.060000002
// CHECK: stencil.apply
// CHECK-NEXT: %[[U:.*]] = stencil.access %{{.*}} [0]
// CHECK-NEXT: %[[B:.*]] = stencil.access %{{.*}} [1]
// CHECK-NEXT: %[[A:.*]] = stencil.access %{{.*}} [-1]
// CHECK-NEXT: %[[CHANGE:.*]] = math.fma %[[A]], %[[HALF]], %[[B]]
// CHECK-NEXT: %[[ALL:.*]] = math.fma %[[CHANGE]], %[[OUTER]], %[[U]]
// CHECK-NEXT: stencil.return %[[ALL]]
func.func @inner_weight(%in: !in) -> !out {
  %outer = arith.constant 0.1 : f32
  %left = arith.constant 0.3 : f32
  %right = arith.constant 0.6 : f32
  %out = stencil.apply(%x = %in : !in) -> !out {
    %a = stencil.access %x [-1] : !in
    %u = stencil.access %x [0] : !in
    %b = stencil.access %x [1] : !in
    %0 = arith.mulf %left, %a : f32
    %1 = arith.mulf %right, %b : f32
    %2 = arith.addf %0, %1 : f32
    %3 = arith.mulf %outer, %2 : f32
    %4 = arith.addf %u, %3 : f32
    stencil.return %4 : f32
  }
  return %out : !out
}

// 5 / 7 is no float, and on integers the written sum is exact.
// CHECK-LABEL: @exact_weights
// CHECK-DAG: arith.constant 5.000000e+00
// CHECK: stencil.apply
// CHECK: arith.mulf
// CHECK-COUNT-2: math.fma
func.func @exact_weights(%in: !in) -> !out {
  %outer = arith.constant 3.0 : f32
  %left = arith.constant 5.0 : f32
  %right = arith.constant 7.0 : f32
  %out = stencil.apply(%x = %in : !in) -> !out {
    %a = stencil.access %x [-1] : !in
    %u = stencil.access %x [0] : !in
    %b = stencil.access %x [1] : !in
    %0 = arith.mulf %left, %a : f32
    %1 = arith.mulf %right, %b : f32
    %2 = arith.addf %0, %1 : f32
    %3 = arith.mulf %outer, %2 : f32
    %4 = arith.addf %u, %3 : f32
    stencil.return %4 : f32
  }
  return %out : !out
}
