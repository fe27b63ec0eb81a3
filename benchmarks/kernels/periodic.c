// Jacobi's method on a periodic cube, with one cell recorded at each step.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n), (*v)[n.y][n.z] = newField(n);
  float *trace = newField((struct Sizes){1, 1, n.steps});
#pragma wafer stencil name(periodic)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 0; i < n.x; ++i)
      for (int j = 0; j < n.y; ++j)
        for (int k = 0; k < n.z; ++k)
          v[i][j][k] = (u[(i + n.x - 1) % n.x][j][k] + u[(i + 1) % n.x][j][k] +
                        u[i][(j + n.y - 1) % n.y][k] + u[i][(j + 1) % n.y][k] +
                        u[i][j][(k + n.z - 1) % n.z] + u[i][j][(k + 1) % n.z]) /
                       6;
    trace[t] = v[n.x / 2][n.y / 2][n.z / 2];
    SWAP(u, v);
  }
}
