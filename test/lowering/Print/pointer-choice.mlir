// A choice between a global array and a pointer that a loop carries.
// RUN: rm -rf %t && wafer-translate %s --stencil-to-folder --folder=%t
// RUN: FileCheck %s --input-file=%t/pe.csl
// RUN: bash %t/commands.sh | FileCheck %s --check-prefix=RESULT

// CHECK: if ({{.*}}) @ptrcast([*]f32, &c) else
// RESULT: check: passed

!field = !stencil.field<[0, 4] x f32>
!temp = !stencil.temp<[0, 4] x f32>
func.func @choice(%a: !field, %b: !field, %c: !field {stencil.name = "c"}, %steps: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %t = %zero to %steps step %one iter_args(%u = %a, %v = %b) -> (!field, !field) : i32 {
    %first = arith.cmpi eq, %t, %zero : i32
    %source = arith.select %first, %c, %u : !field
    %in = stencil.load %source : !field
    stencil.store %in to %v : !temp to !field
    scf.yield %v, %u : !field, !field
  }
  return
}
