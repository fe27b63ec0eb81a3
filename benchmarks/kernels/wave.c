// The wave equation to eighth order, with a velocity field, a point source, and
// zeros beyond the grid.

#include "kernel.h"

#define SIDES(r)                                                               \
  ((i >= (r) ? u[i - (r)][j][k] : 0) +                                         \
   (i + (r) < n.x ? u[i + (r)][j][k] : 0) +                                    \
   (j >= (r) ? u[i][j - (r)][k] : 0) +                                         \
   (j + (r) < n.y ? u[i][j + (r)][k] : 0) +                                    \
   (k >= (r) ? u[i][j][k - (r)] : 0) + (k + (r) < n.z ? u[i][j][k + (r)] : 0))

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n), (*v)[n.y][n.z] = newField(n);
  float (*velocity)[n.y][n.z] = newField(n);
  const float *source = newField((struct Sizes){1, 1, n.steps});
  const float h2 = 20 * 20;
#pragma wafer stencil name(wave)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 0; i < n.x; ++i)
      for (int j = 0; j < n.y; ++j)
        for (int k = 0; k < n.z; ++k)
          v[i][j][k] =
              2 * u[i][j][k] - v[i][j][k] +
              velocity[i][j][k] *
                  (-3 * 205.0f / 72 / h2 * u[i][j][k] +
                   8.0f / 5 / h2 * SIDES(1) - 1.0f / 5 / h2 * SIDES(2) +
                   8.0f / 315 / h2 * SIDES(3) - 1.0f / 560 / h2 * SIDES(4));
    v[0][0][0] += source[t];
    SWAP(u, v);
  }
}
