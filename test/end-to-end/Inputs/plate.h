// A grid of 32 x 32 cells, for the tests of host statements.
#ifndef WAFER_TEST_END_TO_END_INPUTS_PLATE_H
#define WAFER_TEST_END_TO_END_INPUTS_PLATE_H

#include "case.h"

enum { N = 32 };
typedef float (*Grid)[N]; // NOLINT(modernize-use-using): C includes this too.
static float a[N][N], b[N][N];

static inline void start(void) {
  fill(a, N * N, 1);
  fill(b, N * N, 2);
}

static inline void sweep(Grid from, Grid to) {
  for (int y = 1; y < N - 1; ++y)
    for (int x = 1; x < N - 1; ++x)
      to[y][x] = 0.3f * from[y - 1][x] + 0.2f * from[y + 1][x] +
                 0.4f * from[y][x - 1] + 0.1f * from[y][x + 1];
}

static inline void exchange(Grid *u, Grid *v) {
  Grid old = *u;
  *u = *v;
  *v = old;
}

static inline void finish(void) {
  dump("a", a, N * N);
  dump("b", b, N * N);
}

#endif
