// RUN: wafer-opt %s --csl-pad-banks --canonicalize | FileCheck %s

// The arrays swap, and each is read 0 and 1 words from the other. Only a
// distance of 2 avoids both, either way round.
// CHECK: csl.var @u[16] : f32 {lead = 0 : i64}
// CHECK: csl.var @v[18] : f32 {lead = 2 : i64}
// CHECK: csl.var @unread[16] : f32{{$}}
// CHECK: csl.address @v {offset = 2 : i64}
csl.module @pe {
  csl.var @u[16] : f32
  csl.var @v[16] : f32
  csl.var @unread[16] : f32
  csl.func @run(%n: index, %weight: f32) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %eight = arith.constant 8 : index
    %u = csl.address @u : !csl.ptr<f32>
    %v = csl.address @v : !csl.ptr<f32>
    scf.for %t = %zero to %n step %one iter_args(%from = %u, %to = %v) -> (!csl.ptr<f32>, !csl.ptr<f32>) {
      %total = csl.dsd %to offset %zero extents [%eight] strides [%one] : !csl.ptr<f32>
      %centre = csl.dsd %from offset %zero extents [%eight] strides [%one] : !csl.ptr<f32>
      %next = csl.dsd %from offset %one extents [%eight] strides [%one] : !csl.ptr<f32>
      csl.builtin fmacs(%total, %total, %centre, %weight) : !csl.dsd, !csl.dsd, f32
      csl.builtin fmacs(%total, %total, %next, %weight) : !csl.dsd, !csl.dsd, f32
      scf.yield %to, %from : !csl.ptr<f32>, !csl.ptr<f32>
    }
    csl.return
  }
}
