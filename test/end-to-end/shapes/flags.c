// Flags that any cell may set. One is set by no cell, and keeps its value.

// RUN: %{compare}

#include "case.h"
enum { H = 11, W = 13 };
static float a[H][W], b[H][W];

int main(void) {
  int high = 0, never = 7, changed = 4;
  fill(a, H * W, 1);
#pragma wafer stencil
  for (int y = 1; y < H - 1; ++y)
    for (int x = 1; x < W - 1; ++x) {
      b[y][x] = a[y - 1][x] + a[y][x + 1];
      if (b[y][x] > 1.5f)
        high = 3;
      if (b[y][x] > 2.5f)
        never = 1;
      changed |= b[y][x] > 1.7f;
    }
  printf("%d %d %d\n", high, never, changed);
  return 0;
}
