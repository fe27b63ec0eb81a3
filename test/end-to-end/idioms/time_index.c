// The time level is an array index; variable-length array parameters; counters
// declared outside and read after.

// RUN: %{compare} --run=4 --run=5

#include "case.h"

static void wave(int n, int m, float u[restrict 3][n][m], int last) {
  int t, i, j;
#pragma wafer stencil
  for (t = 1; t <= last; t++) {
    int t0 = (t - 1) % 3, t1 = t % 3, t2 = (t + 1) % 3;
    for (i = 1; i <= n - 2; i += 1)
      for (j = 1; j <= m - 2; j += 1)
        u[t2][i][j] = 1.6F * u[t1][i][j] - u[t0][i][j] +
                      0.1F * (u[t1][i - 1][j] + u[t1][i + 1][j] +
                              u[t1][i][j - 1] + u[t1][i][j + 1]);
  }
  printf("%d %d %d\n", t, i, j);
}

int main(int argc, char **argv) {
  static float u[3][12][15];
  fill(u, 3 * 12 * 15, 1);
  wave(12, 15, u, arg(argc, argv, 1));
  dump("u", u, 3 * 12 * 15);
  return 0;
}
