// Two nonlinear, coupled fields on a periodic grid.

// RUN: %{compare}

#include "case.h"
#include <utility>
constexpr int H = 23, W = 30;
static float storage[4][H][W];

int main() {
  fill(storage, 4 * H * W, 1);
  auto u = storage[0], v = storage[1], un = storage[2], vn = storage[3];
#pragma wafer stencil
  for (int t = 0; t < 5; ++t) {
    for (int y = 0; y < H; ++y)
      for (int x = 0; x < W; ++x) {
        int up = (y + H - 1) % H, down = (y + 1) % H,
            left = x == 0 ? W - 1 : x - 1, right = (x + 1) % W;
        float lu =
            u[up][x] + u[down][x] + u[y][left] + u[y][right] - 4 * u[y][x];
        float lv =
            v[up][x] + v[down][x] + v[y][left] + v[y][right] - 4 * v[y][x];
        float growth = u[y][x] * v[y][x] * v[y][x];
        un[y][x] =
            u[y][x] + 0.16f * lu - 0.3f * growth + 0.035f * (1 - u[y][x]);
        vn[y][x] = v[y][x] + 0.08f * lv + 0.3f * growth - 0.095f * v[y][x];
      }
    std::swap(u, un);
    std::swap(v, vn);
  }
  dump("fields", storage, 4 * H * W);
}
