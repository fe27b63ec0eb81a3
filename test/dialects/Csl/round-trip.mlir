// RUN: wafer-opt %s | wafer-opt --mlir-print-op-generic | wafer-opt | FileCheck %s

// CHECK: csl.module @pe {
csl.module @pe {
  // CHECK: csl.param @link_params{{$}}
  // CHECK: csl.param @first : index
  csl.param @link_params
  csl.param @first : index
  csl.param @rows : index
  // CHECK: csl.import @halo "halo.csl"({done = @resume, link_params = @link_params})
  csl.import @halo "halo.csl" ({done = @resume, link_params = @link_params})
  // CHECK: csl.var @u[20] : f32
  // CHECK: csl.var @now : !csl.ptr<f32>
  csl.var @u[20] : f32
  csl.var @now : !csl.ptr<f32>
  // CHECK: csl.export @u
  csl.export @u
  // CHECK: csl.task @resume id 8 {
  csl.task @resume id 8 {
    // CHECK: csl.call @again
    csl.call @again
    csl.return
  }
  csl.func @again() {
    // CHECK: csl.activate @resume
    csl.activate @resume
    csl.return
  }
  // CHECK: csl.func @run(%[[W:.*]]: f32, %[[I:.*]]: index) {
  csl.func @run(%weight: f32, %i: index) {
    // CHECK: %[[ROWS:.*]] = csl.param_value @rows : index
    %rows = csl.param_value @rows : index
    // CHECK: %[[U:.*]] = csl.address @u : !csl.ptr<f32>
    %u = csl.address @u : !csl.ptr<f32>
    // CHECK: csl.write %[[U]] to @now : !csl.ptr<f32>
    csl.write %u to @now : !csl.ptr<f32>
    // CHECK: %[[P:.*]] = csl.read @now : !csl.ptr<f32>
    %p = csl.read @now : !csl.ptr<f32>
    // CHECK: %[[D:.*]] = csl.dsd %[[P]] offset %[[I]] extents[%[[ROWS]], %[[ROWS]]] strides[%[[ROWS]], %[[ROWS]]] : !csl.ptr<f32>
    %d = csl.dsd %p offset %i extents [%rows, %rows] strides [%rows, %rows] : !csl.ptr<f32>
    // CHECK: csl.builtin fmacs(%[[D]], %[[D]], %[[D]], %[[W]]) : !csl.dsd, !csl.dsd, f32
    csl.builtin fmacs(%d, %d, %d, %weight) : !csl.dsd, !csl.dsd, f32
    // CHECK: %[[CELL:.*]] = csl.load %[[P]][%[[I]]] : !csl.ptr<f32>
    %cell = csl.load %p[%i] : !csl.ptr<f32>
    // CHECK: csl.store %[[CELL]] to %[[U]][%[[I]]] : !csl.ptr<f32>
    csl.store %cell to %u[%i] : !csl.ptr<f32>
    // CHECK: csl.member_call @halo "shift_west"(%[[D]], %[[D]], %[[ROWS]]) : (!csl.dsd, !csl.dsd, index) -> ()
    csl.member_call @halo "shift_west"(%d, %d, %rows) : (!csl.dsd, !csl.dsd, index) -> ()
    // CHECK: csl.await @resume
    csl.await @resume
    csl.return
  }
}

// CHECK: csl.layout @pe on 4 by 3 folded {
csl.layout @pe on 4 by 3 folded {
  // CHECK: csl.window "first", "rows" axis 0[1, 23] block 2
  csl.window "first", "rows" axis 0 [1, 23] block 2
}
