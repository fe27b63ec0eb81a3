// The wave equation in 2D, with a speed for each cell.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y] = newField(n), (*old)[n.y] = newField(n);
  float (*speed)[n.y] = newField(n);
#pragma wafer stencil name(membrane)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 1; i < n.x - 1; ++i)
      for (int j = 1; j < n.y - 1; ++j)
        old[i][j] = 2 * u[i][j] - old[i][j] +
                    speed[i][j] * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] +
                                   u[i][j + 1] - 4 * u[i][j]);
    SWAP(u, old);
  }
}
