!field = !stencil.field<[0, NX] x [0, 2] x [0, 40] x f32>
!temp = !stencil.temp<[0, NX] x [0, 2] x [0, 40] x f32>
!inner = !stencil.temp<[3, LAST] x [0, 2] x [0, 40] x f32>
func.func @wide(%a: !field, %b: !field, %steps: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %t = %zero to %steps step %one iter_args(%u = %a, %v = %b) -> (!field, !field) : i32 {
    %in = stencil.load %u : !field
    %out = stencil.apply(%x = %in : !temp) -> !inner {
      %w3 = stencil.access %x [-3, 0, 0] : !temp
      %w2 = stencil.access %x [-2, 0, 0] : !temp
      %w1 = stencil.access %x [-1, 0, 0] : !temp
      %e2 = stencil.access %x [2, 0, 0] : !temp
      %0 = arith.addf %w3, %w1 : f32
      %1 = arith.subf %0, %e2 : f32
      %2 = arith.mulf %1, %w2 : f32
      stencil.return %2 : f32
    }
    stencil.store %out to %v : !inner to !field
    scf.yield %v, %u : !field, !field
  }
  return
}
