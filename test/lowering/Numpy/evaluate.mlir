// The printed NumPy computes what plain loops over the cells do.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: wafer-translate --stencil-to-numpy sweeps.mlir -o sweeps.py
// RUN: wafer-translate --stencil-to-numpy control.mlir -o control.py
// RUN: wafer-translate --stencil-to-numpy recurrence.mlir -o recurrence.py
// RUN: wafer-translate --stencil-to-numpy unknown.mlir -o unknown.py
// RUN: env PYTHONPATH=. %{python} %S/Inputs/check_reference.py
// RUN: FileCheck %s < sweeps.py

// CHECK:      lambda1 = fields[2].reshape([1, 6])
// CHECK:      for t in np.arange(i32(0), steps, i32(1), i32):
// CHECK:        x = [[U:.*]][0:7, 2:8] - ([[U]][2:9, 1:7] - f32(0.1))
// CHECK:        carried, carried1 = carried1, carried

//--- sweeps.mlir
!field = !stencil.field<[0, 9] x [-1, 7] x f32>
!temp = !stencil.temp<[0, 9] x [-1, 7] x f32>
!profile = !stencil.temp<* x [0, 6] x f32>
!inner = !stencil.temp<[1, 8] x [0, 6] x f32>
func.func @sweeps(%a: !field {stencil.name = "grid->a"}, %steps: i32 {stencil.name = "steps"},
                  %b: !field, %w: !stencil.field<* x [0, 6] x f32> {stencil.name = "lambda"}) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %tenth = arith.constant 0.1 : f32
  %weights = stencil.load %w : !stencil.field<* x [0, 6] x f32>
  scf.for %t = %zero to %steps step %one iter_args(%u = %a, %v = %b) -> (!field, !field) : i32 {
    %in = stencil.load %u : !field
    %out = stencil.apply(%x = %in : !temp, %p = %weights : !profile) -> !inner {
      %0 = stencil.access %x [-1, 1] : !temp
      %1 = stencil.access %x [1, 0] : !temp
      %2 = stencil.access %p [0, 0] : !profile
      %3 = arith.subf %1, %tenth : f32
      %4 = arith.subf %0, %3 : f32
      %5 = arith.mulf %4, %2 : f32
      %i = stencil.index 0 : i32
      %j = stencil.index 1 : i32
      %below = arith.cmpi slt, %j, %i : i32
      %6 = arith.select %below, %5, %4 : f32
      stencil.return %6 : f32
    }
    stencil.store %out to %v : !inner to !field
    scf.yield %v, %u : !field, !field
  }
  return
}

//--- control.mlir
!field = !stencil.field<[2, 6] x i32>
!temp = !stencil.temp<[2, 6] x i32>
// Halves every cell, towards zero, until the sum's magnitude is small.
func.func @control(%u: !field, %log: memref<8xi32>) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %rounds = scf.while (%n = %zero) : (i32) -> i32 {
    %in = stencil.load %u : !field
    %sum = stencil.reduce sum %in from %zero : !temp -> i32
    %size = math.absi %sum : i32
    %large = arith.cmpi sgt, %size, %five : i32
    scf.condition(%large) %n : i32
  } do {
  ^bb0(%n: i32):
    %in = stencil.load %u : !field
    %out = stencil.apply(%x = %in : !temp) -> !temp {
      %0 = stencil.access %x [0] : !temp
      %1 = arith.divsi %0, %two : i32
      stencil.return %1 : i32
    }
    stencil.store %out to %u : !temp to !field
    %old = stencil.extract %in[%five] : !temp -> i32
    %at = arith.index_cast %n : i32 to index
    memref.store %old, %log[%at] : memref<8xi32>
    %first = arith.cmpi eq, %n, %zero : i32
    scf.if %first {
      stencil.insert %five into %u[%two] : i32 into !field
    }
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  %last = stencil.load %u : !field
  %least = stencil.reduce min %last from %five : !temp -> i32
  return %rounds, %least : i32, i32
}

//--- recurrence.mlir
!field = !stencil.field<[0, 2] x [0, 4] x f32>
!temp = !stencil.temp<[0, 2] x [0, 4] x f32>
!part = !stencil.temp<[0, 2] x [0, 3] x f32>
func.func @recurrence(%u: !field) {
  %in = stencil.load %u : !field
  %out = stencil.apply(%x = %in : !temp) -> !part attributes {scan_axis = 1, scan_backward} {
    %0 = stencil.access %x [0, 0] : !temp
    %1 = stencil.access %x [0, 1] : !temp
    %2 = arith.addf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %out to %u : !part to !field
  return
}

//--- unknown.mlir
func.func @unknown(%x: i32) -> i32 {
  %0 = math.ctpop %x : i32
  return %0 : i32
}
