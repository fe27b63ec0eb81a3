// Diffusion to fourth order, on a grid that is finer along z.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n);
  float (*v)[n.y][n.z] = newField(n);
  const float dt = 3.522598e-7f, hxy = 2.105263e-2f, hz = 2.861230e-3f;
#pragma wafer stencil name(diffusion)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 2; i < n.x - 2; ++i)
      for (int j = 2; j < n.y - 2; ++j)
        for (int k = 2; k < n.z - 2; ++k)
          v[i][j][k] = u[i][j][k] + 0.9f * dt *
                                        (SECOND(u, 1, 0, 0) / (hxy * hxy) +
                                         SECOND(u, 0, 1, 0) / (hxy * hxy) +
                                         SECOND(u, 0, 0, 1) / (hz * hz));
    SWAP(u, v);
  }
}
