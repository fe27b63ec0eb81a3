// The wave equation to fourth order, on three levels.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*previous)[n.y][n.z] = newField(n);
  float (*u)[n.y][n.z] = newField(n);
  float (*v)[n.y][n.z] = newField(n);
  const float dt = 4.529f, h = 10;
#pragma wafer stencil name(acoustic)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 2; i < n.x - 2; ++i)
      for (int j = 2; j < n.y - 2; ++j)
        for (int k = 2; k < n.z - 2; ++k)
          v[i][j][k] = 2 * u[i][j][k] - previous[i][j][k] +
                       dt * dt / (h * h) *
                           (SECOND(u, 1, 0, 0) + SECOND(u, 0, 1, 0) +
                            SECOND(u, 0, 0, 1));
    SWAP(previous, u);
    SWAP(u, v);
  }
}
