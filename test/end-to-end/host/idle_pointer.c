// One of three swapped arrays is used only under a condition that never holds.
// The kernel must still know where it is.

// RUN: %{compare} --launches=6

#include "plate.h"

static float c[N][N];
static struct {
  Grid older, newer, spare;
} grids = {a, b, c};

int main(int argc, char **argv) {
  start();
  fill(c, N * N, 3);
#pragma wafer stencil
  for (int t = 0; t < 6; ++t) {
    sweep(grids.older, grids.newer);
    if (argc > 5)
      sweep(grids.newer, grids.spare);
    printf("%d\n", t);
    exchange(&grids.older, &grids.newer);
    exchange(&grids.newer, &grids.spare);
  }
  finish();
  dump("c", c, N * N);
}
