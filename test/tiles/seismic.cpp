// Three time levels, a coefficient field, profiles, a source and a receiver, at
// sizes known only at the launch. The last run's columns are too tall for a PE.

// RUN: %{compare} --env=WAFER_FABRIC=2x2 --run="41 37 50 9" --run="50 30 47 1"
// RUN: %{compare} --run="7 6 5000 4"

#include "case.h"
#include <vector>

int main(int, char **argv) {
  int nx = atoi(argv[1]), ny = atoi(argv[2]), nz = atoi(argv[3]);
  int steps = atoi(argv[4]), cells = nx * ny * nz;
  std::vector<float> a(cells), b(cells), c(cells), speed(cells), damp(nz),
      taper(nx), wavelet(16), trace(16);
  int seed = 0;
  for (auto *field : {&a, &b, &c, &speed, &damp, &taper, &wavelet})
    fill(field->data(), field->size(), ++seed);
  float *before = a.data(), *now = b.data(), *next = c.data();
  auto at = [=](int x, int y, int z) { return (x * ny + y) * nz + z; };
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int x = 1; x < nx - 1; ++x)
      for (int y = 1; y < ny - 1; ++y)
        for (int z = 2; z < nz - 2; ++z) {
          int p = at(x, y, z);
          float around = now[p - 2] + now[p + 2] + now[p - nz] + now[p + nz] +
                         now[p - ny * nz] + now[p + ny * nz];
          next[p] = 0.5f * damp[z] * now[p] - 0.25f * taper[x] * before[p] +
                    0.1f * speed[p] * around;
        }
    next[at(nx / 2, ny / 2, nz / 2)] += wavelet[t];
    trace[t] = next[at(nx / 2 + 1, 2, nz - 9)];
    float *oldest = before;
    before = now;
    now = next;
    next = oldest;
  }
  dump("now", now, cells);
  dump("before", before, cells);
  dump("trace", trace.data(), 16);
}
