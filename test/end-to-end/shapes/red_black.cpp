// In place, yet parallel: each colour reads only the other.

// RUN: %{compare}

#include "case.h"
constexpr int H = 16, W = 21;
static float u[H][W], f[H][W];

int main() {
  fill(u, H * W, 1);
  fill(f, H * W, 2);
#pragma wafer stencil
  for (int t = 0; t < 3; ++t)
    for (int colour = 0; colour < 2; ++colour)
      for (int y = 1; y < H - 1; ++y)
        for (int x = 1 + (y + colour) % 2; x < W - 1; x += 2)
          u[y][x] += 1.5f * (0.25f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] +
                                      u[y][x + 1] - f[y][x]) -
                             u[y][x]);
  dump("u", u, H * W);
}
