// Diagonal neighbours, on blocks that do not divide the grid.

// RUN: %{compare} --run="5 4" --run="101 67" --env=WAFER_FABRIC=7x6

#include "case.h"
#include <utility>

int main(int argc, char **argv) {
  int h = arg(argc, argv, 1), w = arg(argc, argv, 2);
  float *u = new float[h * w], *v = new float[h * w];
  fill(u, h * w, 1);
  fill(v, h * w, 2);
#pragma wafer stencil
  for (int t = 0; t < 4; ++t) {
    for (int y = 1; y < h - 1; ++y)
      for (int x = 1; x < w - 1; ++x)
        v[y * w + x] =
            0.03f * u[(y - 1) * w + x - 1] + 0.11f * u[(y - 1) * w + x] +
            0.05f * u[(y - 1) * w + x + 1] + 0.13f * u[y * w + x - 1] +
            0.2f * u[y * w + x] + 0.17f * u[y * w + x + 1] +
            0.07f * u[(y + 1) * w + x - 1] + 0.15f * u[(y + 1) * w + x] +
            0.09f * u[(y + 1) * w + x + 1];
    std::swap(u, v);
  }
  dump("u", u, h * w);
  dump("v", v, h * w);
  delete[] u;
  delete[] v;
}
