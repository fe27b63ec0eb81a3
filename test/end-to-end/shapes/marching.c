// Every store moves with the step, so at first the loop of steps looks like an
// axis of the grid.

// RUN: %{compare} --launches 2 --run 0 --run 1 --run 2

#include "case.h"
enum { T = 70, N = 9, M = 4 };
static float y[T][N], probe[T], space[6][M][M][M];

static void wave(int steps, int n, float level[steps][n]) {
#pragma wafer stencil
  for (int t = 1; t < steps - 1; ++t) {
    for (int x = 1; x < n - 1; ++x)
      level[t + 1][x] = 0.5f * (level[t][x - 1] + level[t - 1][x + 1]);
    level[t + 1][0] = level[t + 1][1];
    probe[steps - 1 - t] = level[t][5];
  }
}

int main(int argc, char **argv) {
  fill(y, (size_t)T * N, 1);
  fill(space, sizeof space / sizeof(float), 2);
  int form = arg(argc, argv, 1);
  if (form == 0) {
    wave(T, N, y);
  } else if (form == 1) {
#pragma wafer stencil
    for (int t = 0; t < T - 1; ++t)
      for (int x = 0; x < N; ++x)
        y[t + 1][x] = 0.6f * y[t][(x + 1) % N] + 0.4f * y[t][(x + N - 1) % N];
  } else {
#pragma wafer stencil
    for (int t = 0; t < 5; ++t)
      for (int i = 1; i < M; ++i)
        for (int j = 0; j < M - 1; ++j)
          for (int k = 1; k < M; ++k)
            space[t + 1][i][j][k] =
                space[t][i - 1][j][k] - space[t][i][j + 1][k - 1];
  }
  dump("y", y, (size_t)T * N);
  dump("probe", probe, T);
  dump("space", space, sizeof space / sizeof(float));
  return 0;
}
