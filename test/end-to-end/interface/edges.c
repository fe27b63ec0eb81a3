// Guards that give 0 beyond the grid need no test of position and no ring of
// PEs. One that also skips a real cell must stay. A quotient that a later sweep
// rounds is exact, and so is one by a field.

// RUN: wafercc %s -o %t
// RUN: wafercc %s --wafer-arch=wse2 -o %t.old
// RUN: env WAFER_BACKEND=host %t > %t.host
// DEFINE: %{run} = env WAFER_STRICT=1 WAFER_SHUFFLE=5
// RUN: rm -f %t.stats && %{run} WAFER_BLOCK=1x1 WAFER_STATS=%t.stats %t | diff %t.host -
// RUN: FileCheck %s --input-file=%t.stats
// RUN: %{run} WAFER_BLOCK=1x1 %t.old | diff %t.host -
// RUN: %{run} WAFER_BLOCK=3x2 %t | diff %t.host -
// CHECK: "kernel":"guarded"{{.*}}"width":7,"height":6

#include <stdio.h>

enum { X = 7, Y = 6, Z = 9 };
static float a[X][Y][Z], b[X][Y][Z], divisor[X][Y][Z];
static int whole[X][Y][Z];

#define EACH_CELL                                                              \
  for (int i = 0; i < X; ++i)                                                  \
    for (int j = 0; j < Y; ++j)                                                \
      for (int k = 0; k < Z; ++k)

int main(void) {
  EACH_CELL a[i][j][k] = (float)((i * 5 + j * 3 + k) % 7 - 3);
  float (*u)[Y][Z] = a, (*v)[Y][Z] = b;
#pragma wafer stencil name(guarded)
  for (int t = 0; t < 3; ++t) {
    EACH_CELL {
      float sum =
          3 * (i >= 2 ? u[i - 2][j][k] : 0) - (i + 1 < X ? u[i + 1][j][k] : 0);
      sum += (j == 0 ? 0 : u[i][j - 1][k]) / 4;
      if (j + 3 < Y)
        sum -= 2 * u[i][j + 3][k];
      if (k > 1)
        sum += u[i][j][k - 1];
      v[i][j][k] = sum + (k + 1 < Z ? u[i][j][k + 1] : 0);
    }
    float (*held)[Y][Z] = u;
    u = v;
    v = held;
  }
  EACH_CELL printf("%.9g\n", u[i][j][k] + 0.0f);

  EACH_CELL a[i][j][k] = divisor[i][j][k] = 41;
#pragma wafer stencil name(quotients)
  for (int t = 0; t < 3; ++t) {
    EACH_CELL b[i][j][k] = (a[i][j][k] + divisor[i][j][k]) / 41;
    EACH_CELL whole[i][j][k] += (int)b[i][j][k];
    EACH_CELL a[i][j][k] = 41 * ((a[i][j][k] + 41) / divisor[i][j][k] - 1);
  }
  EACH_CELL printf("%d %.9g\n", whole[i][j][k], a[i][j][k]);
}
