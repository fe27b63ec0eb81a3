// More run-time scalars than an exported function may have parameters.
// RUN: rm -rf %t && wafercc --wafer-emit=%t %s -o %t/program
// RUN: FileCheck %s < %t/weighted/layout.csl
// RUN: env WAFER_STRICT=1 WAFER_VERIFY=1 %t/program
// RUN: env WAFER_STRICT=1 WAFER_VERIFY=1 WAFER_BACKEND=sdk %t/program
// RUN: bash %t/weighted/commands.sh

// CHECK-DAG: @export_name("scalars", [*]i32, true)
// CHECK-DAG: @export_name("run", fn() void)

#include <stdlib.h>

enum { N = 24 };
static float u[N], v[N], w[18];

int main(int argc, char **argv) {
  for (int i = 0; i < N; ++i)
    u[i] = w[i % 18] = (float)drand48();
#pragma wafer stencil name(weighted) block(2, 1)
  for (int t = 0; t < argc + 1; ++t)
    for (int i = 0; i < N - 17; ++i)
      for (int r = 0; r < 18; ++r)
        v[i] += w[r] * u[i + r];
  return 0;
}
