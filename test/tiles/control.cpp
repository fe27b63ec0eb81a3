// A while loop, a clock, a table that the loop updates, clamped reads, and a
// statement for the host among the steps.

// RUN: %{compare} --env=WAFER_FABRIC=2x1

#include "case.h"
#include <algorithm>
#include <utility>
constexpr int N = 30011;
static float a[N], b[N], gains[3] = {0.5f, 0.25f, 0.125f};

int main() {
  fill(a, N, 1);
  float *u = a, *v = b, time = 0;
  int step = 0;
#pragma wafer stencil
  while (time < 600) {
    gains[step % 3] = 0.75f - gains[step % 3];
    float gain = 0.01f * gains[(step + 1) % 3];
    for (int i = 0; i < N; ++i)
      v[i] =
          gain * u[std::min(i + 2, N - 1)] + (1 - gain) * u[std::max(i - 1, 0)];
    std::swap(u, v);
    time += 0.5f;
    ++step;
  }
  printf("%g %d\n", time, step);
  dump("gains", gains, 3);

#pragma wafer stencil
  for (int t = 0; t < 9; ++t) {
    for (int i = 1; i < N - 1; ++i)
      v[i] = 0.5f * (u[i - 1] + u[i + 1]);
    std::swap(u, v);
    if (t % 4 == 3)
      printf("%g\n", u[N / 2]);
  }
  dump("a", a, N);
  dump("b", b, N);
}
