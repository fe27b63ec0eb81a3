// A point source, a probe recorded at every step, and damping profiles along single axes.

// RUN: %{compare}

#include "case.h"
#include <utility>
constexpr int NX = 11, NY = 10, NZ = 12, STEPS = 5;
static float a[NX][NY][NZ], b[NX][NY][NZ], dampX[NX], dampZ[NZ], wavelet[STEPS],
    trace[STEPS];

int main(int argc, char **) {
  fill(a, NX * NY * NZ, 1);
  fill(dampX, NX, 2);
  fill(dampZ, NZ, 3);
  fill(wavelet, STEPS, 4);
  int sx = 3 + argc, sy = 5, sz = 6;
  auto u = a, v = b;
#pragma wafer stencil
  for (int t = 0; t < STEPS; ++t) {
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 1; j < NY - 1; ++j)
        for (int k = 1; k < NZ - 1; ++k)
          v[i][j][k] = dampX[i] * (u[i - 1][j][k] + u[i + 1][j][k]) * 0.3f +
                       dampZ[k] * u[i][j][k + 1] * 0.4f + 0.3f * u[i][j - 1][k];
    v[sx][sy][sz] += wavelet[t];
    trace[t] = v[5][6][5];
    std::swap(u, v);
  }
  dump("u", u, NX * NY * NZ);
  dump("trace", trace, STEPS);
}
