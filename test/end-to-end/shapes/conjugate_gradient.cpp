// Sums over the whole grid feed the next sweep.

// RUN: %{compare} --tolerance=2e-4

#include "case.h"
constexpr int N = 9, NZ = 11;
static float x[N][N][NZ], r[N][N][NZ], p[N][N][NZ], q[N][N][NZ];
#define INTERIOR                                                               \
  for (int i = 1; i < N - 1; ++i)                                              \
    for (int j = 1; j < N - 1; ++j)                                            \
      for (int k = 1; k < NZ - 1; ++k)

int main() {
  float rr = 0;
  INTERIOR {
    p[i][j][k] = r[i][j][k] = noise((i * N + j) * NZ + k, 1);
    rr += r[i][j][k] * r[i][j][k];
  }
#pragma wafer stencil
  for (int it = 0; it < 4; ++it) {
    float pq = 0, next = 0;
    INTERIOR {
      q[i][j][k] = 6.5f * p[i][j][k] - p[i - 1][j][k] - p[i + 1][j][k] -
                   p[i][j - 1][k] - p[i][j + 1][k] - p[i][j][k - 1] -
                   p[i][j][k + 1];
      pq += p[i][j][k] * q[i][j][k];
    }
    float alpha = rr / pq;
    INTERIOR {
      x[i][j][k] += alpha * p[i][j][k];
      r[i][j][k] -= alpha * q[i][j][k];
      next += r[i][j][k] * r[i][j][k];
    }
    INTERIOR p[i][j][k] = r[i][j][k] + next / rr * p[i][j][k];
    rr = next;
  }
  printf("rr %.9g\n", rr);
  dump("x", x, N * N * NZ);
}
