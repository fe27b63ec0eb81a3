// Indices clamped at the edge, and a condition on the position in the body.

// RUN: %{compare}

#include "case.h"
#include <algorithm>
constexpr int H = 19, W = 24;
static float in[H][W], out[H][W];

int main() {
  fill(in, H * W, 1);
#pragma wafer stencil
  for (int y = 0; y < H; ++y)
    for (int x = 0; x < W; ++x) {
      float sum = in[std::max(y - 2, 0)][x] + in[std::min(y + 1, H - 1)][x] +
                  in[y][x > 0 ? x - 1 : x];
      if (x + 1 < W)
        sum += in[y][x + 1];
      if (y == 0 || x == W - 1)
        out[y][x] = -sum;
      else
        out[y][x] = sum + 0.01f * x - 0.02f * y;
    }
  dump("out", out, H * W);
}
