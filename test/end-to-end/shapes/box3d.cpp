// 27 points, written as inner loops over a table of weights.

// RUN: %{compare}

#include "case.h"
constexpr int NX = 9, NY = 8, NZ = 10;
static float u[NX][NY][NZ], v[NX][NY][NZ], w[3][3][3];

int main() {
  fill(u, NX * NY * NZ, 1);
  fill(w, 27, 2);
#pragma wafer stencil
  for (int i = 1; i < NX - 1; ++i)
    for (int j = 1; j < NY - 1; ++j)
      for (int k = 1; k < NZ - 1; ++k) {
        float sum = 0;
        for (int a = -1; a <= 1; ++a)
          for (int b = -1; b <= 1; ++b)
            for (int c = -1; c <= 1; ++c)
              sum += w[a + 1][b + 1][c + 1] * u[i + a][j + b][k + c];
        v[i][j][k] = sum;
      }
  dump("v", v, NX * NY * NZ);
}
