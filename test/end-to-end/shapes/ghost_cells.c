// Periodic, clamped and skipped neighbours in 3D, where cutting the sweep at
// each edge would not fit a PE. The copy back is one flat memcpy.

// RUN: %{compare}

#include "case.h"
#include <string.h>
enum { X = 7, Y = 9, Z = 10, R = 2 };
static float a[X][Y][Z], b[X][Y][Z];

static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

int main(void) {
  fill(a, X * Y * Z, 1);
#pragma wafer stencil
  for (int t = 0; t < 2; ++t) {
    for (int i = 0; i < X; ++i)
      for (int j = 0; j < Y; ++j)
        for (int k = 0; k < Z; ++k) {
          float sum = 0;
          for (int r = -R; r <= R; ++r) {
            sum += a[(i + r + X) % X][clamp(j - r, Y)][k];
            if (k + r >= 0 && k + r < Z)
              sum += 0.5f * a[i][(j + 1) % Y][k + r];
          }
          b[i][j][k] = 0.13f * sum;
        }
    memcpy(a, b, sizeof a);
  }
  dump("a", a, X * Y * Z);
  return 0;
}
