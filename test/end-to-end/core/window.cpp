// Only a window is updated. Cells that the loop never reads hold NaN, which
// must not spread or vanish.

// RUN: %{compare}

#include "case.h"
#include <cmath>
constexpr int NX = 10, NY = 9, NZ = 14;
static float u[NX][NY][NZ], v[NX][NY][NZ];

int main() {
  fill(u, NX * NY * NZ, 1);
  for (int i = 0; i < NX; ++i)
    for (int j = 0; j < NY; ++j)
      for (int k = 0; k < NZ; ++k) {
        v[i][j][k] = NAN;
        if (i < 3 || j > 6 || k < 4 || (i == 3 && j == 6))
          u[i][j][k] = NAN;
      }
#pragma wafer stencil
  for (int i = 4; i <= 7; ++i)
    for (int j = 2; j < 6; ++j)
      for (int k = 5; k < 12; ++k)
        v[i][j][k] = u[i - 1][j][k] + u[i][j + 1][k] - u[i][j][k + 2];
  dump("u", u, NX * NY * NZ);
  dump("v", v, NX * NY * NZ);
}
