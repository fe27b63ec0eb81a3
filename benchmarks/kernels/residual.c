// Jacobi's method in 2D, with the sum of the squared changes at each step.

#include "kernel.h"
#include <stdio.h>

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y] = newField(n), (*v)[n.y] = newField(n);
  float residual = 0;
#pragma wafer stencil name(residual)
  for (int t = 0; t < n.steps; ++t) {
    residual = 0;
    for (int i = 1; i < n.x - 1; ++i)
      for (int j = 1; j < n.y - 1; ++j) {
        v[i][j] =
            0.25f * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        residual += (v[i][j] - u[i][j]) * (v[i][j] - u[i][j]);
      }
    SWAP(u, v);
  }
  printf("%g\n", residual);
}
