!field = !stencil.field<[0, 6] x [0, 5] x [0, 20] x f32>
!temp = !stencil.temp<[0, 6] x [0, 5] x [0, 20] x f32>
!inner = !stencil.temp<[1, 5] x [1, 4] x [1, 19] x f32>
func.func @jacobi(%a: !field {stencil.name = "a"}, %b: !field {stencil.name = "b"}, %steps: i32 {stencil.name = "steps", stencil.suggested = 3}) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %weight = arith.constant 0.16666 : f32
  scf.for %t = %zero to %steps step %one iter_args(%u = %a, %v = %b) -> (!field, !field) : i32 {
    %in = stencil.load %u : !field
    %out = stencil.apply(%x = %in : !temp) -> !inner {
      %0 = stencil.access %x [-1, 0, 0] : !temp
      %1 = stencil.access %x [1, 0, 0] : !temp
      %2 = stencil.access %x [0, -1, 0] : !temp
      %3 = stencil.access %x [0, 1, 0] : !temp
      %4 = stencil.access %x [0, 0, -1] : !temp
      %5 = stencil.access %x [0, 0, 1] : !temp
      %6 = arith.addf %0, %1 : f32
      %7 = arith.addf %6, %2 : f32
      %8 = arith.addf %7, %3 : f32
      %9 = arith.addf %8, %4 : f32
      %10 = arith.addf %9, %5 : f32
      %11 = arith.mulf %weight, %10 : f32
      stencil.return %11 : f32
    }
    stencil.store %out to %v : !inner to !field
    scf.yield %v, %u : !field, !field
  }
  return
}
