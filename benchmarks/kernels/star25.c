// A star of radius 4, with one weight.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n);
  float (*v)[n.y][n.z] = newField(n);
#pragma wafer stencil name(star25)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 4; i < n.x - 4; ++i)
      for (int j = 4; j < n.y - 4; ++j)
        for (int k = 4; k < n.z - 4; ++k)
          v[i][j][k] = 0.04f * (u[i][j][k] + RING(u, 1) + RING(u, 2) +
                                RING(u, 3) + RING(u, 4));
    SWAP(u, v);
  }
}
