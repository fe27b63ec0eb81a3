// RUN: wafer-opt %s | wafer-opt --mlir-print-op-generic | wafer-opt --mlir-print-local-scope | FileCheck %s

!column = tensor<1x1x20xf32>
!star = tensor<4x1x6xf32>
!temp = !stencil.temp<[0, 4] x [0, 4] x [0, 20] x !column>

// CHECK-LABEL: @on_tensors
// CHECK-SAME: #csl_stencil.grid<origin[0, -1] block[1, 1] pes[12, 1] fold 4>
// CHECK: csl_stencil.exchange %arg0 <tile[1, 0, 2, 0] corners true> z[1, 19]
// CHECK: csl_stencil.window axis 1[-1, 3]
// CHECK: csl_stencil.position axis 0
// CHECK: csl_stencil.apply 18 chunk 6 when %arg3 exchange(%arg1 : tensor<1x1x20xf32>) outs(%arg2 : tensor<1x1x20xf32>)
// CHECK-SAME: halos = [#csl_stencil.halo<star[1, 1, 1, 1]>], margins = array<i64: 0>, starts = array<i64: 1>
// CHECK:   csl_stencil.accumulate add %{{.*}} into %{{.*}} : tensor<4x1x6xf32> into tensor<1x1x6xf32> -> tensor<1x1x6xf32>
// CHECK:   csl_stencil.vector mul_add(%{{.*}}, %{{.*}}, %arg4) into
func.func @on_tensors(%t: !temp, %u: !column, %v: !column, %active: i1, %w: f32) -> !column
    attributes {csl_stencil.grid = #csl_stencil.grid<origin [0, -1] block [1, 1] pes [12, 1] fold 4>} {
  %near = csl_stencil.exchange %t <tile [1, 0, 2, 0] corners true> z [1, 19] : !temp
  %start, %count = csl_stencil.window axis 1 [-1, 3]
  %number = csl_stencil.position axis 0
  %r = csl_stencil.apply 18 chunk 6 when %active exchange(%u : !column) outs(%v : !column)
      attributes {halos = [#csl_stencil.halo<star [1, 1, 1, 1]>], starts = array<i64: 1>, margins = array<i64: 0>} {
  ^chunk(%z: index, %size: index, %received: !star, %out: !column):
    %part = tensor.extract_slice %out[0, 0, %z] [1, 1, 6] [1, 1, 1] : !column to tensor<1x1x6xf32>
    %sum = csl_stencil.accumulate add %received into %part : !star into tensor<1x1x6xf32> -> tensor<1x1x6xf32>
    %next = csl_stencil.vector mul_add(%u, %u, %w) into %out : (!column, !column, f32) into !column -> !column
    csl_stencil.yield %next : !column
  } -> !column
  return %r : !column
}

!block = memref<2x2x8xf32>

// CHECK-LABEL: @on_memrefs
// CHECK: csl_stencil.receive %arg0[%arg2, %arg2] <relay[0, 5, 0, 0] slab[1, 2, 0, 2]> into %arg1 : memref<2x2x8xf32> into memref<2x2x8xf32>{{$}}
// CHECK: csl_stencil.shift [west, east](%arg0, %arg0) into(%arg1, %arg1)
// CHECK: csl_stencil.all_reduce "max" %arg3 : f32
func.func @on_memrefs(%u: !block, %v: !block, %n: index, %x: f32) -> f32 {
  csl_stencil.receive %u[%n, %n] <relay [0, 5, 0, 0] slab [1, 2, 0, 2]> into %v : !block into !block
  csl_stencil.shift [west, east] (%u, %u) into (%v, %v) : (!block, !block) into (!block, !block)
  %most = csl_stencil.all_reduce "max" %x : f32
  return %most : f32
}
