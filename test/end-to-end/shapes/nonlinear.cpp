// Division, square root, exp, min, max and a branch on the data; the untaken
// branch would give NaN.

// RUN: %{compare} --tolerance=1e-4

#include "case.h"
#include <cmath>
constexpr int H = 17, W = 22;
static float u[H][W], k[H][W], out[H][W];

int main() {
  fill(u, H * W, 1);
  fill(k, H * W, 2);
#pragma wafer stencil
  for (int y = 1; y < H - 1; ++y)
    for (int x = 1; x < W - 1; ++x) {
      float gx = u[y][x + 1] - u[y][x - 1], gy = u[y + 1][x] - u[y - 1][x];
      float face = 2 * k[y][x] * k[y][x + 1] / (k[y][x] + k[y][x + 1] + 0.1f);
      float upwind = gx > 0 ? std::sqrt(gx) : std::fabs(gy);
      out[y][x] = std::fmin(std::fmax(face * upwind, 0.05f), 0.6f) +
                  std::exp(-gx * gx - gy * gy);
    }
  dump("out", out, H * W);
}
