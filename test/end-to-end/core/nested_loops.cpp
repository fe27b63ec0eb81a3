// Two enclosing loops around two sweeps, all in one launch.

// RUN: %{compare}

#include "case.h"
constexpr int N = 7, NZ = 12;
static float a[N][N][NZ], b[N][N][NZ];

int main() {
  fill(a, N * N * NZ, 1);
  fill(b, N * N * NZ, 2);
#pragma wafer stencil
  for (int cycle = 0; cycle < 2; ++cycle) {
    for (int t = 3; t < 9; t += 2) {
      for (int i = 1; i < N - 1; ++i)
        for (int j = 1; j < N - 1; ++j)
          for (int k = 1; k < NZ - 1; ++k)
            b[i][j][k] =
                0.5f * a[i][j][k] + 0.25f * (a[i - 1][j][k] + a[i][j + 1][k]);
      for (int i = 1; i < N - 1; ++i)
        for (int j = 1; j < N - 1; ++j)
          for (int k = 1; k < NZ - 1; ++k)
            a[i][j][k] = 0.5f * b[i][j][k - 1] +
                         0.25f * (b[i + 1][j][k] + b[i][j - 1][k]);
    }
    for (int i = 0; i < N; ++i)
      for (int j = 0; j < N; ++j)
        for (int k = 0; k < NZ; ++k)
          a[i][j][k] *= 1.25f;
  }
  dump("a", a, N * N * NZ);
  dump("b", b, N * N * NZ);
}
