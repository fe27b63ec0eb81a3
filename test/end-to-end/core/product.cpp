// The neighbours are reduced by one function, but it is not a sum.

// RUN: %{compare}

#include "case.h"
constexpr int NX = 5, NY = 9, NZ = 4;
static float u[NX][NY][NZ], v[NX][NY][NZ];

int main() {
  fill(u, NX * NY * NZ, 1);
#pragma wafer stencil
  for (int i = 1; i < NX - 1; ++i)
    for (int j = 1; j < NY - 1; ++j)
      for (int k = 0; k < NZ; ++k)
        v[i][j][k] =
            u[i - 1][j][k] * u[i + 1][j][k] * u[i][j - 1][k] * u[i][j + 1][k];
  dump("v", v, NX * NY * NZ);
}
