// The loop is left between the sweep and the swap; the counter is read
// afterwards.

// RUN: %{compare} --run=2 --run=3 --run=99

#include "case.h"
#include <utility>
constexpr int N = 12;
static float a[N][N], b[N][N];

int main(int argc, char **argv) {
  fill(a, N * N, 1);
  fill(b, N * N, 2);
  auto u = a, v = b;
  int t, stop = arg(argc, argv, 1);
#pragma wafer stencil
  for (t = 0; t < 6; ++t) {
    for (int y = 1; y < N - 1; ++y)
      for (int x = 1; x < N - 1; ++x)
        v[y][x] = 0.5f * (u[y - 1][x] + u[y][x + 1]);
    if (t == stop)
      break;
    std::swap(u, v);
  }
  printf("t %d u is %s\n", t, u == a ? "a" : "b");
  dump("a", a, N * N);
  dump("b", b, N * N);
}
