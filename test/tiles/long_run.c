// A visit skips the turns of other visits, so ten times the steps take about ten
// times the cycles. Receivers in several tiles share a table.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang-22 -w %s -o plain && wafercc %s -o tiled
// DEFINE: %{same} = sh -c './plain $0 > expected && WAFER_STRICT=1 WAFER_STATS=$0.stats ./tiled $0 | diff - expected'
// RUN: %{same} 0 && %{same} 7 && %{same} 41 && %{same} 410
// RUN: %{python} -c "import json; short, long = ([json.loads(line)['cycles'] for line in open(name)] for name in ('41.stats', '410.stats')); assert len(short) > 8 and sum(long) < 13 * sum(short)"

#include <stdio.h>
#include <stdlib.h>

enum { N = 40, MostSteps = 410 };
static int a[N], b[N], c[N], pairs[MostSteps][2], trace[MostSteps];

int main(int argc, char **argv) {
  int steps = argc > 1 ? atoi(argv[1]) : 0;
  int *u = a, *v = b, *w = c;
  for (int i = 0; i < N; ++i)
    a[i] = i * i % 11;
#pragma wafer stencil fabric(2, 1) block(6, 1)
  {
    for (int i = 0; i < N; ++i)
      w[i] = u[i] + 1;
    for (int t = 0; t < steps; ++t) {
      for (int i = 1; i < N - 1; ++i)
        v[i] = (u[i - 1] + 2 * u[i + 1] + w[i] + t) & 255;
      pairs[t][0] = v[3];
      pairs[t][1] = v[N - 4];
      int *old = w;
      w = u;
      u = v;
      v = old;
    }
    for (int i = 0; i < N; ++i)
      v[i] = u[i] - w[i];
  }
#pragma wafer stencil fabric(2, 1) block(6, 1)
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < N - 1; ++i)
      if (i % 2 == t % 2)
        u[i] = (u[i - 1] + u[i + 1] + 1) & 255;
    trace[t] = u[N / 2];
  }
  for (int i = 0; i < N; ++i)
    printf("%d %d %d\n", a[i], b[i], c[i]);
  for (int t = 0; t < MostSteps; ++t)
    printf("%d %d %d\n", pairs[t][0], pairs[t][1], trace[t]);
  printf("%d\n", (u == a) + 2 * (u == b));
}
