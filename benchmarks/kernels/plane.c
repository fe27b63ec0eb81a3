// A 2D star or BOX of radius RADIUS, with a weight for each neighbour that is
// known only at run time. With DIAGONAL, 16 cells of the diagonal are held.

#include "kernel.h"

#ifndef RADIUS
#define RADIUS 1
#endif
#ifndef BOX
#define BOX 0
#endif
#ifndef DIAGONAL
#define DIAGONAL 0
#endif

#define HOLD(d) v[RADIUS + (d)][RADIUS + (d)] = u[RADIUS + (d)][RADIUS + (d)]
#define HOLD_FOUR(d) HOLD(d), HOLD((d) + 1), HOLD((d) + 2), HOLD((d) + 3)

enum { Side = 2 * RADIUS + 1 };

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y] = newField(n), (*v)[n.y] = newField(n);
  float (*weight)[Side] = newField((struct Sizes){1, Side, Side});
#pragma wafer stencil name(plane)
  for (int t = 0; t < n.steps; ++t) {
    for (int i = RADIUS; i < n.x - RADIUS; ++i)
      for (int j = RADIUS; j < n.y - RADIUS; ++j) {
        float sum = weight[RADIUS][RADIUS] * u[i][j];
        for (int a = -RADIUS; a <= RADIUS; ++a)
          for (int b = -RADIUS; b <= RADIUS; ++b)
            if (BOX ? a != 0 || b != 0 : (a == 0) != (b == 0))
              sum += weight[RADIUS + a][RADIUS + b] * u[i + a][j + b];
        v[i][j] = sum;
      }
    if (DIAGONAL)
      HOLD_FOUR(0), HOLD_FOUR(4), HOLD_FOUR(8), HOLD_FOUR(12);
    SWAP(u, v);
  }
}
