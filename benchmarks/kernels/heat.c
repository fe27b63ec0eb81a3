// Heat in a plate, with a copy back at each step.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y] = newField(n), (*v)[n.y] = newField(n);
#pragma wafer stencil name(heat)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 1; i < n.x - 1; ++i)
      for (int j = 1; j < n.y - 1; ++j)
        v[i][j] = u[i][j] + 0.1f * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] +
                                    u[i][j + 1] - 4 * u[i][j]);
    for (int i = 1; i < n.x - 1; ++i)
      for (int j = 1; j < n.y - 1; ++j)
        u[i][j] = v[i][j];
  }
}
