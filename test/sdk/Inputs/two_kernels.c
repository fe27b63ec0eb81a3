// Two kernels that take turns, each twice, on one pair of arrays.
#include <stdio.h>

enum { NX = 7, NY = 6, NZ = 5 };
static float u[NX][NY][NZ], v[NX][NY][NZ];

static void smooth(int steps, float weight) {
#pragma wafer stencil name(smooth) block(2, 3)
  for (int t = 0; t < steps; ++t)
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 0; j < NY; ++j)
        for (int k = 0; k < NZ; ++k)
          v[i][j][k] += weight * (u[i - 1][j][k] + u[i + 1][j][k]);
}

static void shift(void) {
#pragma wafer stencil name(shift) block(2, 3)
  for (int i = 0; i < NX; ++i)
    for (int j = 1; j < NY; ++j)
      for (int k = 0; k < NZ; ++k)
        u[i][j][k] = v[i][j - 1][k];
}

int main(void) {
  for (int i = 0; i < NX; ++i)
    for (int j = 0; j < NY; ++j)
      for (int k = 0; k < NZ; ++k)
        u[i][j][k] = (float)((i * 31 + j * 17 + k * 7) % 13);
  for (int round = 1; round <= 2; ++round) {
    smooth(round, 0.5f);
    shift();
  }
  printf("result %g %g\n", u[3][3][2], v[5][4][1]);
  return 0;
}
