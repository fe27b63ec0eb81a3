// RUN: wafer-opt --split-input-file --verify-diagnostics %s

func.func @no_yield(%t: tensor<8xf32>, %n: index) {
  // expected-error @+1 {{must yield a value for each tensor output}}
  %r = csl_stencil.tiled_loop (%i) = (%n) to (%n) step (%n) outs (%o = %t : tensor<8xf32>) {
    csl_stencil.yield
  }
  return
}

// -----

func.func @result_for_memref(%m: memref<8xf32>, %n: index) {
  // expected-error @+1 {{needs a result for each tensor output, and no other}}
  %r = "csl_stencil.tiled_loop"(%n, %n, %n, %m)
      <{iterator_types = ["parallel"], operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>}> ({
  ^body(%i: index, %o: memref<8xf32>):
    csl_stencil.yield
  }) : (index, index, index, memref<8xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @iterator_count(%n: index) {
  // expected-error @+1 {{needs an iterator type for each loop}}
  csl_stencil.tiled_loop (%i) = (%n) to (%n) step (%n) iterators ["parallel", "parallel"] {
    csl_stencil.yield
  }
  return
}

// -----

func.func @iterator_name(%n: index) {
  // expected-error @+1 {{has the unknown iterator type 'window'}}
  csl_stencil.tiled_loop (%i) = (%n) to (%n) step (%n) iterators ["window"] {
    csl_stencil.yield
  }
  return
}

// -----

!m = memref<1x1x8xf32>
func.func @vector_multiplier(%u: !m) {
  // expected-error @+1 {{multiplies a vector by a scalar, and adds a vector}}
  csl_stencil.vector mul_add(%u, %u, %u) into %u : (!m, !m, !m) into !m
  return
}

// -----

!m = memref<1x1x8xf32>
func.func @shapes(%u: !m, %v: memref<1x1x9xf32>) {
  // expected-error @+1 {{has an input that does not match its output}}
  csl_stencil.vector neg(%v) into %u : (memref<1x1x9xf32>) into !m
  return
}

// -----

!m = memref<1x1x8xf32>
func.func @two_axes(%u: !m, %v: !m) {
  // expected-error @+1 {{takes one link, or two opposite ones}}
  csl_stencil.shift [west, north] (%u, %u) into (%v, %v) : (!m, !m) into (!m, !m)
  return
}

// -----

!t = tensor<1x1x8xf32>
func.func @no_halo(%u: !t, %active: i1) {
  // expected-error @+1 {{needs a halo, a start and a margin for each source}}
  %r = csl_stencil.apply 8 chunk 8 when %active exchange(%u : !t) outs(%u : !t)
      attributes {halos = [], starts = array<i64>, margins = array<i64>} {
  ^chunk(%z: index, %size: index, %received: !t, %out: !t):
    csl_stencil.yield %out : !t
  } -> !t
  return
}

// -----

// expected-error @+1 {{only a tile has corners}}
func.func private @star_corners() attributes {halo = #csl_stencil.halo<star [1, 1, 1, 1] corners true>}
