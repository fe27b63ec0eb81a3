// Whatever overlaps a written array keeps the loop on the host, with one
// warning however often it runs. Arguments that are only read may overlap
// freely.

// RUN: %{compare} --run=0 --launches=2
// RUN: %{compare} --run=1 --run=2 --run=3 --run=4 --warning="overlap"
// RUN: %t.dir/wafer 2 2>&1 > /dev/null | FileCheck %s --implicit-check-not=wafer
// CHECK: wafer: warning: kernel 'blend' ({{.*}}aliases.cpp:[[#]]) runs on the host: 'out', which it writes, overlaps a variable that it reads in memory
// RUN: not env WAFER_STRICT=1 %t.dir/wafer 1 2>&1 | FileCheck %s --check-prefix=STRICT
// STRICT: wafer: error: kernel 'blend' {{.*}} cannot run on the wafer: 'out', which it writes, overlaps '{{left|right}}'

#include "case.h"

static void blend(float *out, const float *left, const float *right,
                  const float &weight, float &last) {
#pragma wafer stencil name(blend)
  for (int i = 1; i < 40; ++i) {
    out[i] = weight * left[i - 1] + right[i + 1];
    last += out[i];
  }
}

int main(int argc, char **argv) {
  static float u[50], v[50];
  float sum = 0;
  fill(u, 50, 1);
  fill(v, 50, 2);
  for (int round = 0; round < 2; ++round)
    switch (arg(argc, argv, 1)) {
    case 0:
      blend(v, u, u + 3, u[5], sum);
      break;
    case 1:
      blend(v, u, v + 7, u[5], sum);
      break;
    case 2:
      blend(v, u, u, v[20], sum);
      break;
    case 3:
      blend(v, u, u + 1, u[5], v[20]);
      break;
    default:
      blend(v, u, u + 1, sum, sum);
    }
  printf("%.9g\n", sum);
  dump("v", v, 50);
}
