// Diffusion to fourth order, on a grid that is finer along z.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n);
  float (*v)[n.y][n.z] = newField(n);
#ifdef LARGE
  const float dt = 4.314771e-9f, hx = 2.684564e-3f, hy = 2.022245e-3f;
#else
  const float dt = 3.522598e-7f, hx = 2.105263e-2f, hy = hx;
#endif
  const float hz = 2.861230e-3f;
#pragma wafer stencil name(diffusion)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = 2; i < n.x - 2; ++i)
      for (int j = 2; j < n.y - 2; ++j)
        for (int k = 2; k < n.z - 2; ++k)
          v[i][j][k] = u[i][j][k] + 0.9f * dt *
                                        (SECOND(u, 1, 0, 0) / (hx * hx) +
                                         SECOND(u, 0, 1, 0) / (hy * hy) +
                                         SECOND(u, 0, 0, 1) / (hz * hz));
    SWAP(u, v);
  }
}
