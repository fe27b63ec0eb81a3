// Two columns take 28 KB of a PE's 48 KiB, so whole neighbour columns cannot be
// buffered; 3499 is prime.

// RUN: %{compare} --env=WAFER_FABRIC=5x4 --env=WAFER_BLOCK=1x1

#include "case.h"
#include <utility>
constexpr int NX = 5, NY = 4, NZ = 3501;
static float a[NX][NY][NZ], b[NX][NY][NZ];

int main() {
  fill(a, NX * NY * NZ, 1);
  fill(b, NX * NY * NZ, 2);
  auto u = a, v = b;
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 1; j < NY - 1; ++j)
        for (int k = 1; k < NZ - 1; ++k)
          v[i][j][k] = 0.125f * (u[i - 1][j][k] + u[i + 1][j][k] +
                                 u[i][j - 1][k] + u[i][j + 1][k]) +
                       0.25f * (u[i][j][k - 1] + u[i][j][k + 1]);
    std::swap(u, v);
  }
  dump("a", a, NX * NY * NZ);
  dump("b", b, NX * NY * NZ);
}
