// RUN: wafer-opt %s --stencil-precompute | FileCheck %s
// RUN: sed 's/fastmath<arcp>//' %s | wafer-opt --stencil-precompute | FileCheck %s --check-prefix=EXACT
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering=block=5,4
// RUN: FileCheck %s --input-file=%t/pe.csl --check-prefix=CSL
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering='block=3,1 arch=wse2'
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

!field = !stencil.field<[0, 9] x [0, 7] x f32>
!temp = !stencil.temp<[0, 9] x [0, 7] x f32>

// The reciprocal of the constant field, a profile and a mask are made first.
// CHECK:      arith.divf
// CHECK:      stencil.alloc : !stencil.field<[0, 9] x * x f32>
// CHECK:      math.sqrt
// CHECK:      stencil.alloc : !stencil.field<[0, 9] x [0, 7] x i32>
// CHECK:      arith.extsi %{{.*}} : i1 to i32
// CHECK:      scf.for
// CHECK-NOT:  {{stencil.index 0|arith.divf|math.sqrt}}
// CHECK:      csl_stencil.blend

// What depends on the step, or on the field that changes, stays.
// CHECK:      math.sin
// CHECK:      math.cos

// EXACT: scf.for
// EXACT: arith.divf

// CSL: @xor16(
// CSL: @and16(
// CSL: @xor16(
// RESULT: check: passed
func.func @masked(%u: !field, %density: !field) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  scf.for %t = %zero to %three step %one : i32 {
    %old = stencil.load %u : !field
    %constant = stencil.load %density : !field
    %new = stencil.apply(%x = %old : !temp, %d = %constant : !temp) -> !temp {
      %cell = stencil.access %x [0, 0] : !temp
      %divisor = stencil.access %d [0, 0] : !temp
      %i = stencil.index 0 : i32
      %j = stencil.index 1 : i32
      %quotient = arith.divf %cell, %divisor fastmath<arcp> : f32
      %row = arith.sitofp %i : i32 to f32
      %root = math.sqrt %row : f32
      %sum = arith.addf %quotient, %root : f32
      %isBelow = arith.cmpi slt, %i, %j : i32
      %chosen = arith.select %isBelow, %sum, %cell : f32
      %moved = arith.addi %j, %t : i32
      %angle = arith.sitofp %moved : i32 to f32
      %wave = math.sin %angle : f32
      %own = math.cos %cell : f32
      %both = arith.addf %wave, %own : f32
      %result = arith.addf %chosen, %both : f32
      stencil.return %result : f32
    }
    stencil.store %new to %u : !temp to !field
  }
  return
}
