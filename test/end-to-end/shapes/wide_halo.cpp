// The halo is wider than a PE's block, so it crosses several PEs, diagonally
// too.

// RUN: %{compare} --env=WAFER_FABRIC=16x16 --env=WAFER_BLOCK=1x1

#include "case.h"
constexpr int N = 16, NZ = 1500;
static float u[N][N][NZ], v[N][N][NZ];

int main() {
  fill(u, N * N * NZ, 1);
#pragma wafer stencil
  for (int i = 5; i < N - 2; ++i)
    for (int j = 3; j < N - 1; ++j)
      for (int k = 0; k < NZ - 7; ++k)
        v[i][j][k] =
            u[i - 5][j][k] * u[i + 2][j - 3][k + 7] - u[i - 1][j + 1][k];
  dump("v", v, N * N * NZ);
}
