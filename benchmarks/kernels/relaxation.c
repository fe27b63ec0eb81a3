// Red-black over-relaxation, with a coefficient to divide by.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y] = newField(n), (*damping)[n.y] = newField(n);
#pragma wafer stencil name(relaxation)
  for (int t = 0; t < n.steps; ++t)
    for (int colour = 0; colour < 2; ++colour)
      for (int i = 1; i < n.x - 1; ++i)
        for (int j = 1 + (i + colour) % 2; j < n.y - 1; j += 2)
          u[i][j] +=
              1.5f * ((u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) /
                          (4 + damping[i][j]) -
                      u[i][j]);
}
