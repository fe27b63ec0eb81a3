// The analysis sees only the first write of a chain of instructions, which must
// hide no conflict.

// RUN: wafer-opt %s --one-shot-bufferize --cse --canonicalize | FileCheck %s

!cells = tensor<1x1x8xf32>
!memory = memref<1x1x8xf32>

// CHECK-LABEL: @in_place(
// CHECK-NOT:   memref.alloc
// CHECK:       return
func.func @in_place(%um: !memory, %vm: !memory) {
  %u = bufferization.to_tensor %um restrict : !memory to !cells
  %v = bufferization.to_tensor %vm restrict writable : !memory to !cells
  %one = csl_stencil.vector neg(%u) into %v : (!cells) into !cells -> !cells
  %two = csl_stencil.vector add(%one, %u) into %one : (!cells, !cells) into !cells -> !cells
  %all = csl_stencil.vector mul(%two, %u) into %two : (!cells, !cells) into !cells -> !cells
  bufferization.materialize_in_destination %all in writable %vm : (!cells, !memory) -> ()
  return
}

// CHECK-LABEL: @link_reads_old_output(
// CHECK-SAME:  %[[U:arg0]]: {{.*}}, %[[V:arg1]]:
// CHECK:       %[[TOTAL:.*]] = memref.alloc
// CHECK:       neg(%[[U]]) into %[[TOTAL]]
// CHECK:       add(%[[TOTAL]], %[[V]]) into %[[TOTAL]]
func.func @link_reads_old_output(%um: !memory, %vm: !memory) {
  %u = bufferization.to_tensor %um restrict : !memory to !cells
  %v = bufferization.to_tensor %vm restrict writable : !memory to !cells
  %one = csl_stencil.vector neg(%u) into %v : (!cells) into !cells -> !cells
  %all = csl_stencil.vector add(%one, %v) into %one : (!cells, !cells) into !cells -> !cells
  bufferization.materialize_in_destination %all in writable %vm : (!cells, !memory) -> ()
  return
}

// Two totals start in one tensor, so one of them needs another buffer.
// CHECK-LABEL: @write_between_links(
// CHECK:       neg({{.*}}) into %[[FIRST:[a-z0-9_]+]] :
// CHECK-NOT:   abs({{.*}}) into %[[FIRST]] :
// CHECK:       add(%[[FIRST]], {{.*}}) into %[[FIRST]] :
func.func @write_between_links(%um: !memory, %vm: !memory) {
  %u = bufferization.to_tensor %um restrict : !memory to !cells
  %v = bufferization.to_tensor %vm restrict writable : !memory to !cells
  %one = csl_stencil.vector neg(%u) into %v : (!cells) into !cells -> !cells
  %other = csl_stencil.vector abs(%u) into %v : (!cells) into !cells -> !cells
  %all = csl_stencil.vector add(%one, %other) into %one : (!cells, !cells) into !cells -> !cells
  bufferization.materialize_in_destination %all in writable %vm : (!cells, !memory) -> ()
  return
}
