// The wave equation to eighth order, with a velocity field and a point source.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n);
  float (*v)[n.y][n.z] = newField(n);
  float (*velocity)[n.y][n.z] = newField(n);
  const float *source = newField((struct Sizes){1, 1, n.steps});
  const float h2 = 20 * 20;
#pragma wafer stencil name(wave)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 4; i < n.x - 4; ++i)
      for (int j = 4; j < n.y - 4; ++j)
        for (int k = 4; k < n.z - 4; ++k)
          v[i][j][k] =
              2 * u[i][j][k] - v[i][j][k] +
              velocity[i][j][k] *
                  (-3 * 205.0f / 72 / h2 * u[i][j][k] +
                   8.0f / 5 / h2 * RING(u, 1) - 1.0f / 5 / h2 * RING(u, 2) +
                   8.0f / 315 / h2 * RING(u, 3) - 1.0f / 560 / h2 * RING(u, 4));
    v[4][4][4] += source[t];
    SWAP(u, v);
  }
}
