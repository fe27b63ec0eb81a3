// Integer cells, exact.

// RUN: %{compare} --tolerance=0

#include "case.h"
#include <utility>
constexpr int H = 20, W = 25;
static int a[H][W], b[H][W];

int main() {
  for (int c = 0; c < H * W; ++c)
    a[c / W][c % W] = noise(c, 1) < 0.4f;
  auto u = a, v = b;
#pragma wafer stencil
  for (int t = 0; t < 6; ++t) {
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x) {
        int n = u[y - 1][x - 1] + u[y - 1][x] + u[y - 1][x + 1] + u[y][x - 1] +
                u[y][x + 1] + u[y + 1][x - 1] + u[y + 1][x] + u[y + 1][x + 1];
        v[y][x] = n == 3 || (n == 2 && u[y][x]);
      }
    std::swap(u, v);
  }
  for (int c = 0; c < H * W; ++c)
    printf("%d\n", u[c / W][c % W]);
}
