!field = !stencil.field<[0, NX] x [0, NY] x [0, NZ] x f32>
!temp = !stencil.temp<[0, NX] x [0, NY] x [0, NZ] x f32>
!inner = !stencil.temp<[1, NX] x [1, NY] x [0, NZ] x f32>
func.func @shifted(%u: !field {stencil.name = "u"}, %v: !field {stencil.name = "v"}) {
  %in = stencil.load %u : !field
  %out = stencil.apply(%x = %in : !temp) -> !inner {
    %0 = stencil.access %x [-1, 0, 0] : !temp
    %1 = stencil.access %x [0, -1, 0] : !temp
    %2 = arith.addf %0, %1 : f32
    stencil.return %2 : f32
  }
  stencil.store %out to %v : !inner to !field
  return
}
