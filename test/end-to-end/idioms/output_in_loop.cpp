// The time loop prints every fifth step, and the host changes a cell. The wafer
// runs the steps between. The six tables of weights go to the wafer once; the
// limit is in fields.

// RUN: %{compare} --launches=4

#include "case.h"
#include <utility>
constexpr int H = 12, W = 14;
static float a[H][W], b[H][W], k[6][H][W];

int main() {
  fill(a, H * W, 1);
  fill(k, 6 * H * W, 2);
  auto u = a, v = b;
#pragma wafer stencil
  for (int t = 1; t <= 17; ++t) {
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x)
        v[y][x] = 0.3f * (k[0][y][x] + k[1][y][x] * u[y][x] +
                          k[2][y][x] * u[y - 1][x] + k[3][y][x] * u[y + 1][x] +
                          k[4][y][x] * u[y][x - 1] + k[5][y][x] * u[y][x + 1]);
    std::swap(u, v);
    if (t % 5 == 0) {
      printf("step %d\n", t);
      dump("snapshot", u, H * W);
      fill(&u[4][4], 1, t);
    }
  }
  dump("u", u, H * W);
}
