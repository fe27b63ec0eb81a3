// C, no time loop, and a different weight for each neighbour.

// RUN: %{compare}

#include "case.h"
#define NX 6
#define NY 8
#define NZ 11
static float in[NX][NY][NZ], out[NX][NY][NZ];

int main(void) {
  fill(in, NX * NY * NZ, 1);
  fill(out, NX * NY * NZ, 2);
#pragma wafer stencil
  for (int i = 1; i < NX - 1; i++)
    for (int j = 1; j < NY - 1; j++)
      for (int k = 1; k < NZ - 1; k++)
        out[i][j][k] = 0.1f * in[i - 1][j][k] + 0.2f * in[i + 1][j][k] -
                       0.3f * in[i][j - 1][k] + 0.4f * in[i][j + 1][k] +
                       0.5f * in[i][j][k - 1] - 0.6f * in[i][j][k + 1] +
                       0.7f * in[i][j][k];
  dump("in", in, NX * NY * NZ);
  dump("out", out, NX * NY * NZ);
  return 0;
}
