// The wafer decides when to stop. The residual and the count are read after the
// loop. The invariant 1 / (4 + screening) belongs outside the loop.

// RUN: %{compare}

#include "case.h"
#include <cmath>
#include <utility>
constexpr int H = 20, W = 27;
static float a[H][W], b[H][W];

int main(int argc, char **) {
  fill(a, H * W, 1);
  fill(b, H * W, 1);
  auto u = a, v = b;
  float change = 1, screening = 2.0f * argc;
  int sweeps = 0;
#pragma wafer stencil
  while (change > 1e-2f && sweeps < 500) {
    change = 0;
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x) {
        v[y][x] = 1 / (4 + screening) *
                  (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]);
        change = std::fmax(change, std::fabs(v[y][x] - u[y][x]));
      }
    std::swap(u, v);
    ++sweeps;
  }
  printf("sweeps %d change %.9g\n", sweeps, change);
  dump("u", u, H * W);
}
