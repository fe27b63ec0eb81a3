// RUN: wafer-opt --split-input-file --raise-to-stencil --verify-diagnostics %s

func.func @outside(%out: memref<40xf32> {wafer.name = "out"}, %in: memref<40xf32> {wafer.name = "in", wafer.extent = 160}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  scf.for %i = %c0 to %c40 step %c1 {
    %right = arith.addi %i, %c1 : index
    // expected-error @below {{this access lies outside 'in'}}
    %value = memref.load %in[%right] : memref<40xf32>
    memref.store %value, %out[%i] : memref<40xf32>
  }
  return
}

// -----

func.func @transpose(%out: memref<32x32xf32> {wafer.name = "out"}, %in: memref<32x32xf32> {wafer.name = "in"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  scf.for %y = %c0 to %c32 step %c1 {
    scf.for %x = %c0 to %c32 step %c1 {
      %a = memref.load %in[%y, %x] : memref<32x32xf32>
      // expected-error @below {{as in a transpose}}
      %b = memref.load %in[%x, %y] : memref<32x32xf32>
      %sum = arith.addf %a, %b : f32
      memref.store %sum, %out[%y, %x] : memref<32x32xf32>
    }
  }
  return
}

// -----

func.func @in_place(%u: memref<32x32xf32> {wafer.name = "u"}) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  scf.for %y = %c1 to %c32 step %c1 {
    scf.for %x = %c1 to %c32 step %c1 {
      %above = arith.subi %y, %c1 : index
      %left = arith.subi %x, %c1 : index
      // expected-error @below {{an earlier iteration of the same sweep has updated in place}}
      %value = memref.load %u[%above, %left] : memref<32x32xf32>
      // expected-note @below {{}}
      memref.store %value, %u[%y, %x] : memref<32x32xf32>
    }
  }
  return
}
