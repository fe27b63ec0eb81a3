// Loops tiled by hand for a CPU cache, x contiguous, and a radius passed as an
// argument.

// RUN: %{compare} --run=3

#include "case.h"
#include <algorithm>
#include <vector>

void sweep(const float *__restrict in, float *__restrict out, const float *c,
           long n1, long n2, long n3, int radius) {
#pragma wafer stencil
  for (long bz = radius; bz < n3 - radius; bz += 4)
    for (long by = radius; by < n2 - radius; by += 3)
      for (long z = bz; z < std::min(bz + 4, n3 - radius); ++z)
        for (long y = by; y < std::min(by + 3, n2 - radius); ++y) {
          const float *p = in + z * n1 * n2 + y * n1;
#pragma clang loop vectorize(disable)
          for (long x = radius; x < n1 - radius; ++x) {
            float value = c[0] * p[x];
            for (int r = 1; r <= radius; ++r)
              value +=
                  c[r] * (p[x + r] + p[x - r] + p[x + r * n1] + p[x - r * n1] +
                          p[x + r * n1 * n2] + p[x - r * n1 * n2]);
            out[z * n1 * n2 + y * n1 + x] = value;
          }
        }
}

int main(int argc, char **argv) {
  std::vector<float> in(14 * 13 * 15), out(in.size()), c(5);
  fill(in.data(), in.size(), 1);
  fill(c.data(), c.size(), 2);
  sweep(in.data(), out.data(), c.data(), 14, 13, 15, arg(argc, argv, 1));
  dump("out", out.data(), out.size());
}
