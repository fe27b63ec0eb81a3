// The four neighbours %w, %e, %n and %s, combined as the test says.
!field = !stencil.field<[0, 5] x [0, 4] x [0, 9] x f32>
!temp = !stencil.temp<[0, 5] x [0, 4] x [0, 9] x f32>
!inner = !stencil.temp<[1, 4] x [1, 3] x [1, 8] x f32>
func.func @star(%u: !field {stencil.name = "u"}, %v: !field {stencil.name = "v"}) {
  %half = arith.constant 0.5 : f32
  %in = stencil.load %u : !field
  %out = stencil.apply(%x = %in : !temp) -> !inner {
    %w = stencil.access %x [-1, 0, 0] : !temp
    %e = stencil.access %x [1, 0, 0] : !temp
    %n = stencil.access %x [0, -1, 0] : !temp
    %s = stencil.access %x [0, 1, 0] : !temp
    %centre = stencil.access %x [0, 0, 0] : !temp
    %above = stencil.access %x [0, 1, 1] : !temp
    %halved = arith.mulf %s, %half : f32
    %0 = arith.FUNCTION %w, %e : f32
    %1 = arith.FUNCTION %0, %n : f32
    %2 = arith.FUNCTION %1, FOURTH : f32
    %3 = arith.FUNCTION %2, FIFTH : f32
    stencil.return %3 : f32
  }
  stencil.store %out to %v : !inner to !field
  return
}
