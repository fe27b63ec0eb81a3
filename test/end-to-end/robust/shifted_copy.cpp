// The copy looks redundant but is not, and its boundary differs. Called again,
// on new data.

// RUN: %{compare} --launches=2

#include "case.h"
constexpr int H = 11, W = 13;
static float u[H][W], old[H][W], k[H][W];

void advect() {
#pragma wafer stencil
  for (int t = 0; t < 40; ++t) {
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x)
        old[y][x] = u[y][x];
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x)
        u[y][x] =
            0.5f * (k[y - 1][x] * old[y - 1][x] + k[y][x + 1] * old[y][x - 1]) +
            0.4f * old[y + 1][x];
  }
}

int main() {
  for (unsigned round = 0; round < 2; ++round) {
    fill(u, H * W, 1 + round);
    fill(old, H * W, 3 + round);
    fill(k, H * W, 5 + round);
    advect();
    dump("u", u, H * W);
    dump("old", old, H * W);
  }
}
