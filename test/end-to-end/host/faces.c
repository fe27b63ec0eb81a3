// A face moves without the blocks that it lies in, even across the axis that is
// inside the PEs. In the units of %{traffic}, the three arrays are 1.

// RUN: %{compare} --flags=-Werror --launches=6 --run=0 --run=1 --run=2
// DEFINE: %{faces} = rm -f %t.stats && env WAFER_STATS=%t.stats
// RUN: %{faces} WAFER_BLOCK=1x1 %t.dir/wafer 0 > %t.expected
// RUN: %{traffic} --launches 6 --in 1 1.2 --out 1 1.4
// RUN: %{faces} WAFER_BLOCK=5x5 %t.dir/wafer 1 > %t.out
// RUN: %{traffic} --launches 6 --in 1 1.5 --out 1 2

// RUN: env WAFER_BACKEND=sdk WAFER_BLOCK=1x1 WAFER_EMIT=%t.dir/out \
// RUN:   PATH=%{build}/sdk/bin:/usr/bin:/bin %t.dir/wafer 0 | diff %t.expected -
// RUN: grep -q '"shuttle"' %t.dir/out/*/manifest.json
// RUN: wafercc --wafer-sdk=1.4 --wafer-arch=wse2 -I%{inputs} %s -o %t.dir/older
// RUN: %t.dir/older 0 > %t.out && %{same} %t.expected %t.out

#include "case.h"

enum { N = 10, Depth = 40 };
static float a[N][N][Depth], b[N][N][Depth];
static int age[N][N][Depth];

int main(int argc, char **argv) {
  const int face = arg(argc, argv, 1);
  float (*u)[N][Depth] = a, (*v)[N][Depth] = b;
  fill(a, N * N * Depth, 1);
  fill(b, N * N * Depth, 2);
#pragma wafer stencil
  for (int t = 0; t < 6; ++t) {
    if (face == 0)
      for (int i = 1; i < N - 1; ++i)
        for (int j = 1; j < N - 1; ++j) {
          u[i][j][Depth - 1] = u[i][j][1] + (float)(rand() % 3);
          age[i][j][7] -= rand() % 100;
        }
    if (face == 1)
      for (int i = 1; i < N - 1; ++i)
        for (int k = 1; k < Depth - 1; ++k)
          u[i][0][k] = u[i][N - 2][k] + (float)(rand() % 3);
    if (face == 2)
      for (int j = 3; j < 8; ++j)
        for (int k = 20; k < 23; ++k)
          u[4][j][k] += u[5][j][k + 9] * (float)(rand() % 3);
    for (int i = 1; i < N - 1; ++i)
      for (int j = 1; j < N - 1; ++j)
        for (int k = 1; k < Depth - 1; ++k) {
          v[i][j][k] = 0.3f * u[i - 1][j][k] + 0.2f * u[i][j - 1][k] +
                       0.4f * u[i][j][k + 1] + 0.1f * u[i][j][k];
          age[i][j][k] += k;
        }
    float (*old)[N][Depth] = u;
    u = v;
    v = old;
  }
  dump("a", a, N * N * Depth);
  dump("b", b, N * N * Depth);
  for (int i = 0; i < N; ++i)
    printf("%d %d\n", age[i][3][7], age[i][3][8]);
}
