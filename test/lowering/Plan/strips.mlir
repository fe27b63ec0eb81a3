// Two fields of 66 x 66 leave no room for a temporary of that size, so each
// block goes in strips of rows. The last PE has fewer than one strip.
// RUN: wafer-opt %s --mlir-print-local-scope --wafer-pipeline='block=66,66 until=plan' | FileCheck %s
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering=block=66,66
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

// CHECK: csl_stencil.strips = 4
// RESULT: check: passed

!field = !stencil.field<[0, 140] x [0, 75] x f32>
!temp = !stencil.temp<[0, 140] x [0, 75] x f32>
!inner = !stencil.temp<[1, 139] x [1, 74] x f32>
func.func @product(%u: !field, %v: !field) {
  %in = stencil.load %u : !field
  %old = stencil.load %v : !field
  %out = stencil.apply(%x = %in : !temp, %y = %old : !temp) -> !inner {
    %0 = stencil.access %x [-1, 0] : !temp
    %1 = stencil.access %x [0, 1] : !temp
    %2 = stencil.access %y [0, 0] : !temp
    %3 = arith.subf %0, %1 : f32
    %4 = arith.mulf %3, %2 : f32
    stencil.return %4 : f32
  }
  stencil.store %out to %v : !inner to !field
  return
}
