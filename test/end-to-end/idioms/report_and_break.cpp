// The host prints through a helper and leaves the loop; it needs a variable
// that the sweep initialises.

// RUN: %{compare} --launches=6

#include "case.h"
#include <cmath>
#include <iostream>
#include <vector>
using Grid = std::vector<float>;
static float step(const Grid &u, Grid &v, int h, int w) {
  float d = 0;
  for (int y = 1; y < h - 1; ++y)
    for (int x = 1; x < w - 1; ++x) {
      v[y * w + x] = 0.25f * (u[y * w + x - 1] + u[y * w + x + 1] +
                              u[y * w + x - w] + u[y * w + x + w]);
      d = std::max(d, std::abs(v[y * w + x] - u[y * w + x]));
    }
  return d;
}
static void report(int t, float d, const Grid &u) {
  if (t % 7 == 0) {
    std::cout << t << " " << d << "\n";
    for (float c : u)
      std::cout << c << "\n";
  }
}
int main(int argc, char **) {
  int h = 9 + argc, w = 12;
  Grid u(h * w), v(h * w);
  fill(u.data(), h * w, 1);
  int t;
#pragma wafer stencil
  for (t = 0; t < 25; ++t) {
    const int shown = t * 2;
    const float diff = step(u, v, h, w);
    u.swap(v);
    report(t, diff, u);
    if (diff < 0.01f) {
      printf("done %d\n", shown);
      break;
    }
  }
  printf("%d\n", t);
  dump("u", u.data(), h * w);
}
