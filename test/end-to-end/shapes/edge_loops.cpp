// Boundary conditions as loops of their own: mirrored rows, then wrapped
// columns, then a corner.

// RUN: %{compare}

#include "case.h"
#include <utility>
constexpr int H = 18, W = 25;
static float a[H][W], b[H][W];

int main() {
  fill(a, H * W, 1);
  fill(b, H * W, 2);
  auto u = a, v = b;
#pragma wafer stencil
  for (int t = 0; t < 4; ++t) {
    for (int x = 1; x < W - 1; ++x) {
      u[0][x] = u[1][x];
      u[H - 1][x] = -u[H - 2][x];
    }
    for (int y = 0; y < H; ++y) {
      u[y][0] = u[y][W - 2];
      u[y][W - 1] = u[y][1];
    }
    u[0][0] = 0.5f * (u[0][1] + u[1][0]);
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x)
        v[y][x] =
            0.25f * (u[y - 1][x - 1] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]);
    std::swap(u, v);
  }
  dump("a", a, H * W);
  dump("b", b, H * W);
}
