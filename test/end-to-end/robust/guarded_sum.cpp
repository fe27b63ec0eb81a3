// Only some cells add to the total, which does not start at zero; the weights
// use integer division.

// RUN: %{compare} --tolerance=1e-4

#include "case.h"
#include <cmath>
constexpr int H = 15, W = 18;
static float u[H][W], v[H][W];

int main() {
  fill(u, H * W, 1);
  float total = 7;
  int count = 2;
#pragma wafer stencil
  for (int y = 1; y < H - 1; ++y)
    for (int x = 1; x < W - 1; ++x) {
      // NOLINTBEGIN(bugprone-integer-division): the truncation is under test.
      v[y][x] = 1 / 4 * u[y - 1][x] + 1 / 4.f * u[y + 1][x] +
                (x - 8) / 3 * u[y][x + 1];
      // NOLINTEND(bugprone-integer-division)
      if (std::fabs(v[y][x] - u[y][x]) > 0.5f) {
        total += v[y][x];
        ++count;
      }
    }
  printf("total %.9g count %d\n", total, count);
  dump("v", v, H * W);
}
