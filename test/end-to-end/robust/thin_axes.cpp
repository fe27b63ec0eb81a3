// Recurrences and red-black sweeps where an axis has one cell, or none; a short
// periodic axis; and inner loops of no steps, whose arrays need not exist.

// RUN: %{compare} --launches 5 --env WAFER_FABRIC=3x3 --run '3 4 1' --run '3 7 4' --run '5 1 3' --run '1 1 6' --run '0 3 3'

#include "case.h"
#include <cstring>
#include <vector>

static float ring[4][6], turned[4][6], scratch[3][5];

int main(int argc, char **argv) {
  int n = arg(argc, argv, 1), m = arg(argc, argv, 2), l = arg(argc, argv, 3);
  std::vector<float> u(size_t(n) * m * l), v(u), none;
  fill(u.data(), u.size(), 1);
  fill(ring, 24, 2);
  fill(scratch, 15, 3);
  auto at = [&](int i, int j, int k) { return (i * m + j) * l + k; };
#pragma wafer stencil
  for (int i = 1; i < n; ++i)
    for (int j = 0; j < m; ++j)
      for (int k = 0; k < l; ++k)
        v[at(i, j, k)] = 0.5f * v[at(i - 1, j, k)] + u[at(i, j, k)];
#pragma wafer stencil
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j)
      for (int k = l - 2; k >= 0; --k)
        v[at(i, j, k)] += 0.5f * v[at(i, j, k + 1)] + u[at(i, j, k)];
#pragma wafer stencil
  for (int colour = 0; colour < 2; ++colour)
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < m - 1; ++j)
        for (int k = 1 + (i + j + colour) % 2; k < l - 1; k += 2)
          u[at(i, j, k)] = 0.3f * (u[at(i - 1, j, k)] + u[at(i, j + 1, k)] +
                                   u[at(i, j, k - 1)]);

  int steps = argc - 4;
#pragma wafer stencil
  for (int round = 0; round < 3; ++round) {
    for (int t = 0; t < steps; ++t)
      for (int i = 0; i < 5; ++i)
        none[i] += 1;
    for (int t = 0; t < steps; ++t) {
      for (int i = 0; i < 5; ++i)
        none[i] += 1;
      if (none[0] > 3)
        break;
    }
    std::memset(scratch, 0, sizeof scratch);
    for (int y = 0; y < 4; ++y)
      for (int x = 0; x < 6; ++x)
        turned[(y + 1) % 4][(x + 5) % 6] = ring[y][x];
    std::memcpy(ring, turned, sizeof ring);
    for (int d = 0; d < 4; ++d)
      ring[d][d] += turned[d][3 - d];
  }
  dump("u", u.data(), u.size());
  dump("v", v.data(), v.size());
  dump("ring", ring, 24);
  dump("scratch", scratch, 15);
}
