// A recurrence along the column, parallel across columns, as in weather codes.

// RUN: %{compare}

#include "case.h"
constexpr int NX = 7, NY = 6, NZ = 15;
static float rhs[NX][NY][NZ], x[NX][NY][NZ];

int main() {
  fill(rhs, NX * NY * NZ, 1);
#pragma wafer stencil
  for (int i = 1; i < NX; ++i)
    for (int j = 0; j < NY; ++j) {
      x[i][j][0] = rhs[i][j][0];
      for (int k = 1; k < NZ; ++k)
        x[i][j][k] =
            0.5f * (rhs[i][j][k] + rhs[i - 1][j][k]) - 0.4f * x[i][j][k - 1];
      for (int k = NZ - 2; k >= 0; --k)
        x[i][j][k] -= 0.3f * x[i][j][k + 1];
    }
  dump("x", x, NX * NY * NZ);
}
