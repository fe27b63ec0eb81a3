// The total starts from one value for the whole column, and still takes all of the
// column that arrives.
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t --lowering='block=1,1 exchange=arrival'
// RUN: FileCheck %s --input-file=%t/pe.csl
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

// CHECK: const damping_dsd = {{.*}} .extent = 6, .stride = 0
// CHECK: stream.mul(links.eastward, buffer_dsd, damping_dsd, 6);
// RESULT: check: passed

!field = !stencil.field<[0, 4] x [0, 2] x [0, 6] x f32>
!temp = !stencil.temp<[0, 4] x [0, 2] x [0, 6] x f32>
!inner = !stencil.temp<[1, 4] x [0, 2] x [0, 6] x f32>
!profile = !stencil.field<[0, 4] x * x * x f32>
!values = !stencil.temp<[0, 4] x * x * x f32>
func.func @damped(%u: !field, %v: !field, %damping: !profile {stencil.name = "damping"}) {
  %in = stencil.load %u : !field
  %rates = stencil.load %damping : !profile
  %out = stencil.apply(%x = %in : !temp, %d = %rates : !values) -> !inner {
    %0 = stencil.access %x [-1, 0, 0] : !temp
    %1 = stencil.access %d [0, 0, 0] : !values
    %2 = arith.mulf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %out to %v : !inner to !field
  return
}
