// The mean of the six face neighbours.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n);
  float (*v)[n.y][n.z] = newField(n);
#pragma wafer stencil name(jacobi)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 1; i < n.x - 1; ++i)
      for (int j = 1; j < n.y - 1; ++j)
        for (int k = 1; k < n.z - 1; ++k)
          v[i][j][k] = 0.16666f * RING(u, 1);
    SWAP(u, v);
  }
}
