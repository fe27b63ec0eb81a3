// Two fields take 32 KB of the one PE, so a temporary as large would not fit. With
// the rows inside the PE as z, they are walked in chunks.
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering=fabric=1,1 2>&1 | FileCheck %s
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

// CHECK: remark: {{.*}} in chunks of
// RESULT: check: passed

!field = !stencil.field<[0, 4] x [0, 1000] x f32>
!temp = !stencil.temp<[0, 4] x [0, 1000] x f32>
!inner = !stencil.temp<[1, 4] x [1, 1000] x f32>
func.func @tight(%u: !field, %v: !field) {
  %in = stencil.load %u : !field
  %out = stencil.apply(%x = %in : !temp) -> !inner {
    %c = stencil.access %x [0, 0] : !temp
    %w = stencil.access %x [-1, 0] : !temp
    %n = stencil.access %x [0, -1] : !temp
    %0 = arith.subf %c, %w : f32
    %1 = arith.subf %c, %n : f32
    %2 = arith.mulf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %out to %v : !inner to !field
  return
}
