// Upstream's passes reach into CSL modules, functions and tasks.
// RUN: wafer-opt %s --canonicalize | FileCheck %s --check-prefix=CANONICAL
// RUN: wafer-opt %s --scf-for-loop-peeling | FileCheck %s --check-prefix=PEEL
// RUN: wafer-opt %s --scf-for-loop-specialization | FileCheck %s --check-prefix=SPECIAL
// RUN: wafer-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=4 | FileCheck %s --check-prefix=TILE
// RUN: wafer-opt %s --scf-for-to-while | FileCheck %s --check-prefix=WHILE --implicit-check-not=scf.for
// RUN: wafer-opt %s --one-shot-bufferize | FileCheck %s --check-prefix=BUFFERS --implicit-check-not=tensor

// They also nest there by name, as ours do.
// RUN: wafer-opt %s --pass-pipeline='builtin.module(csl.module(csl.task(scf-for-to-while, wafer-hoist-invariants)))' \
// RUN:   | FileCheck %s --check-prefix=NESTED

csl.module @pe {
  csl.var @u[21] : f32
  csl.var @total : f32

  // PEEL-LABEL: csl.task @chunks
  // PEEL: scf.for %{{.*}} = %c0 to %c16 step %c8
  // PEEL: }
  // PEEL: csl.store
  // WHILE-LABEL: csl.task @chunks
  // WHILE: scf.while
  // NESTED-LABEL: csl.task @chunks
  // NESTED: csl.address @u
  // NESTED-NEXT: scf.while
  csl.task @chunks id 8 {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c21 = arith.constant 21 : index
    %x = csl.read @total : f32
    scf.for %z = %c0 to %c21 step %c8 {
      %u = csl.address @u : !csl.ptr<f32>
      csl.store %x to %u[%z] : !csl.ptr<f32>
    }
    csl.return
  }

  // SPECIAL-LABEL: csl.func @bounded
  // SPECIAL: scf.if
  // SPECIAL:   scf.for %{{.*}} = %c0 to %c8
  // WHILE-LABEL: csl.func @bounded
  // WHILE: scf.while
  // NESTED-LABEL: csl.func @bounded
  // NESTED: scf.for
  csl.func @bounded(%n: index, %x: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %u = csl.address @u : !csl.ptr<f32>
    %size = affine.min affine_map<(n) -> (8, n)>(%n)
    scf.for %z = %c0 to %size step %c1 {
      csl.store %x to %u[%z] : !csl.ptr<f32>
    }
    csl.return
  }

  // TILE-LABEL: csl.task @cells
  // TILE: scf.parallel
  // TILE:   scf.parallel
  csl.task @cells id 9 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c20 = arith.constant 20 : index
    %x = csl.read @total : f32
    %u = csl.address @u : !csl.ptr<f32>
    scf.parallel (%z) = (%c0) to (%c20) step (%c1) {
      csl.store %x to %u[%z] : !csl.ptr<f32>
    }
    csl.return
  }

  // CANONICAL-LABEL: csl.task @once
  // CANONICAL-NOT: csl_stencil
  // CANONICAL-NOT: scf.if
  // CANONICAL: csl.write
  csl.task @once id 10 {
    %true = arith.constant true
    %x = csl.read @total : f32
    scf.if %true {
      csl.write %x to @total : f32
    }
    csl.return
  }

  // BUFFERS-LABEL: csl.task @values
  // BUFFERS: %[[BUFFER:.*]] = memref.alloc
  // BUFFERS: csl_stencil.tiled_loop {{.*}} outs (%{{.*}} = %[[BUFFER]] : memref<8xf32>)
  // BUFFERS:   memref.store
  csl.task @values id 11 {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %x = csl.read @total : f32
    %empty = bufferization.alloc_tensor() : tensor<8xf32>
    %full = csl_stencil.tiled_loop (%z) = (%c1) to (%c8) step (%c1) outs (%out = %empty : tensor<8xf32>) {
      %next = tensor.insert %x into %out[%z] : tensor<8xf32>
      csl_stencil.yield %next : tensor<8xf32>
    }
    %cell = tensor.extract %full[%c1] : tensor<8xf32>
    csl.write %cell to @total : f32
    csl.return
  }
}
