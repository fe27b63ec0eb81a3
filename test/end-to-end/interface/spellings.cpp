// Each way of marking a statement launches a kernel.

// RUN: clang++ -w -I%{inputs} %s -o %t.plain && %t.plain > %t.expected
// RUN: wafercc++ --wafer-scop -I%{inputs} %s -o %t
// RUN: rm -f %t.stats && env WAFER_STATS=%t.stats %t > %t.actual
// RUN: %{same} %t.expected %t.actual && count 4 < %t.stats

#include "case.h"

#define ON_WAFER _Pragma("wafer stencil")

float a[64], b[64];

int main() {
  fill(a, 64, 1);
  [[wafer::stencil]] for (int i = 1; i < 63; ++i)
    b[i] = a[i - 1] + a[i + 1];

  ON_WAFER
  for (int i = 1; i < 63; ++i)
    a[i] = b[i - 1] - b[i + 1];

#pragma wafer stencil
  {
    for (int i = 0; i < 64; ++i)
      b[i] += a[i];
  }

#pragma scop
  for (int i = 0; i < 64; ++i)
    a[i] *= b[i];
#pragma endscop
  dump("a", a, 64);
}
