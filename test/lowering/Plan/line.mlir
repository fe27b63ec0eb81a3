// A line too long for one row of PEs snakes over several.
// RUN: wafer-opt %s --mlir-print-local-scope --wafer-pipeline='until=plan fabric=4,3' | FileCheck %s
// RUN: wafer-translate %s --stencil-to-folder --folder=%t --lowering=fabric=4,3 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

// CHECK: block[2500, 1] pes[12, 1] fold 4
// REMARK: remark: 'line' runs on 4 x 3 PEs, as one folded line, in blocks of 2500 x 1
// RESULT: check: passed

!field = !stencil.field<[0, 29999] x f32>
!temp = !stencil.temp<[0, 29999] x f32>
!inner = !stencil.temp<[2, 29998] x f32>
func.func @line(%u: !field, %v: !field) {
  %in = stencil.load %u : !field
  %out = stencil.apply(%x = %in : !temp) -> !inner {
    %0 = stencil.access %x [-2] : !temp
    %1 = stencil.access %x [1] : !temp
    %2 = arith.subf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %out to %v : !inner to !field
  return
}
