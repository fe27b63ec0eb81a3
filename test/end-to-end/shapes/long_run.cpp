// More steps than 16 bits count, and tables in time that no PE can hold whole.

// RUN: %{compare} --launches=100

#include "case.h"
#include <utility>
constexpr int N = 9, STEPS = 70000;
static float a[N], b[N], wavelet[STEPS], trace[STEPS];

int main() {
  fill(wavelet, STEPS, 1);
  float *u = a, *v = b;
#pragma wafer stencil
  for (int t = 0; t < STEPS; ++t) {
    for (int i = 1; i < N - 1; ++i)
      v[i] = 0.4f * (u[i - 1] + u[i + 1]);
    v[2] += wavelet[t];
    trace[t] = v[6];
    std::swap(u, v);
  }
  dump("trace", trace, STEPS);
}
