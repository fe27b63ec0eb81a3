// No steps, no rows, or a negative size: only the swaps happen, and null arrays
// are never touched.

// RUN: %{compare} --run="0 8 8" --run="3 2 8" --run="3 -5 8" --run="3 0 0" \
// RUN:   --may-skip

#include "case.h"
#include <utility>

int main(int argc, char **argv) {
  int steps = arg(argc, argv, 1), h = arg(argc, argv, 2),
      w = arg(argc, argv, 3);
  static float a[64], b[64];
  fill(a, 64, 1);
  float *u = w ? a : nullptr, *v = w ? b : nullptr;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int y = 1; y < h - 1; ++y)
      for (int x = 1; x < w - 1; ++x)
        v[y * w + x] = u[(y - 1) * w + x] + u[y * w + x + 1];
    std::swap(u, v);
  }
  printf("u is %s\n", u == a ? "a" : "other");
  dump("a", a, 64);
  dump("b", b, 64);
}
