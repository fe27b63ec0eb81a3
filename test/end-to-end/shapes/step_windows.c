// Tables that outgrow a PE move in windows, whatever the loop looks like. All
// full windows are one kernel, and so are the runs between two prints.

// RUN: %{compare} --launches 4 --env WAFER_FABRIC=2x1 --run 0 --run 1 --run 2 --run 3 --run 4 --run 5
// RUN: rm -rf %t.csl
// RUN: env WAFER_EMIT=%t.csl %t.dir/wafer 0 > /dev/null
// RUN: env WAFER_EMIT=%t.csl %t.dir/wafer 1 > /dev/null
// RUN: env WAFER_EMIT=%t.csl %t.dir/wafer 2 > /dev/null
// RUN: env WAFER_EMIT=%t.csl %t.dir/wafer 3 > /dev/null
// RUN: env WAFER_EMIT=%t.csl %t.dir/wafer 4 > /dev/null
// RUN: env WAFER_EMIT=%t.csl %t.dir/wafer 5 > /dev/null
// RUN: ls %t.csl | FileCheck %s --implicit-check-not=_

// CHECK: a_counted
// CHECK-NEXT: b_break
// CHECK-NEXT: c_while
// CHECK-NEXT: d_do
// CHECK-NEXT: e_down
// CHECK-NEXT: f_prints

#include "case.h"

enum { N = 6, Steps = 3 * 4096 };
static int a[N], source[Steps], trace[Steps];

static int step(int t) {
  for (int x = 0; x < N; ++x)
    a[x] = (a[x] + x + source[t]) & 1023;
  return a[2];
}

int main(int argc, char **argv) {
  int t = 0, last = 0, steps = Steps;
  for (int i = 0; i < Steps; ++i)
    source[i] = (int)(noise(i, 1) * 100);
  switch (arg(argc, argv, 1)) {
  case 0:
#pragma wafer stencil name(a_counted)
    for (t = 0; t < steps; ++t)
      trace[t] = step(t) + t;
    break;
  case 1:
#pragma wafer stencil name(b_break)
    for (t = 0, last = 5; t < steps; ++t) {
      last = (last + step(t)) & 255;
      trace[t] = last;
      if (last > 300)
        break;
    }
    break;
  case 2:
#pragma wafer stencil name(c_while)
    while (t++ < steps && last >= 0)
      trace[t - 1] = last = step(t - 1);
    break;
  case 3:
#pragma wafer stencil name(d_do)
    do
      trace[t] = last = step(t);
    while (++t < steps && last >= 0);
    break;
  case 4:
#pragma wafer stencil name(e_down)
    for (int n = steps - 1; n >= 0; --n) {
      trace[n] = step(n);
      if (trace[n] < 0)
        break;
    }
    break;
  default:
#pragma wafer stencil name(f_prints)
    for (t = 0; t < 400; ++t) {
      trace[t] = step(t);
      if (t % 100 == 99)
        printf("%d %d\n", t, trace[t]);
    }
  }
  printf("%d %d\n", t, last);
  for (int i = 0; i < Steps; ++i)
    printf("%d\n", trace[i]);
  return 0;
}
