// The first row reads the last: one row is relayed, and no halo spans the grid.
// RUN: wafer-opt %s --mlir-print-local-scope --wafer-pipeline='block=4,4 disable=wrap until=csl-stencil' | FileCheck %s
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering='block=4,4 disable=wrap'
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

// CHECK: csl_stencil.apply {{.*}} [#csl_stencil.halo<relay[0, 7, 0, 0] slab[1, 2, 0, 4]>]
// CHECK: csl_stencil.apply {{.*}}halos = [],
// RESULT: check: passed

// Around the edge, the last PE is one step from the first. An odd ring has two
// neighbours of one colour.
// RUN: wafer-opt %s --mlir-print-local-scope --wafer-pipeline='block=4,4 until=csl-stencil' | FileCheck %s --check-prefix=AROUND
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering=block=4,4
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering='block=6,2 arch=wse2'
// RUN: FileCheck %s --input-file=%t/layout.csl --check-prefix=RING
// RUN: env WAFER_SHUFFLE=1 bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

// AROUND: wraps true
// AROUND: csl_stencil.apply {{.*}} [#csl_stencil.halo<relay[1, 0, 0, 0] slab[1, 2, 0, 4]>]
// RING: const width: i16 = 5;
// RING: .wraps = true

!field = !stencil.field<[0, 30] x [0, 7] x f32>
!temp = !stencil.temp<[0, 30] x [0, 7] x f32>
!row = !stencil.temp<[0, 1] x [0, 7] x f32>
func.func @wrap(%u: !field) {
  %in = stencil.load %u : !field
  %out = stencil.apply(%x = %in : !temp) -> !row {
    %0 = stencil.access %x [29, 0] : !temp
    %1 = stencil.access %x [1, 0] : !temp
    %2 = arith.subf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %out to %u : !row to !field
  return
}
