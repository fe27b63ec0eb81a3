// One loop over all cells, with the position recovered by division, and a byte
// mask.

// RUN: %{compare}

#include "case.h"
enum { H = 14, W = 19 };
static float u[H * W], v[H * W];
static unsigned char solid[H * W];

int main(void) {
  fill(u, H * W, 1);
  fill(v, H * W, 2);
  for (int c = 0; c < H * W; c++)
    solid[c] = noise(c, 3) < 0.2f;
#pragma wafer stencil
  for (int c = 0; c < H * W; c++) {
    int y = c / W, x = c % W;
    if (y == 0 || y == H - 1 || x == 0 || x == W - 1)
      continue;
    if (!solid[c])
      v[c] = 0.25f * (u[c - W] + u[c + W] + u[c - 1] + u[c + 1]);
  }
  dump("v", v, H * W);
  return 0;
}
