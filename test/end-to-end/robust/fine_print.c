// What C says in its rarer corners.

// RUN: %{compare} --flags=-fopenmp --launches 12 --env WAFER_FABRIC=4x4

#include "case.h"
#include <math.h>
#include <string.h>

static float cube[4][4][8], a[40], b[40];
static int n = 40, steps = 3, cleaned;

static void overlappingMoves(void) {
#pragma wafer stencil
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      memmove(&cube[i][j][1], &cube[i][j][0], 7 * sizeof(float));
#pragma wafer stencil
  for (int i = 1; i < n - 1; ++i) {
    float window[3] = {a[i - 1], a[i], a[i + 1]};
    memmove(window + 1, window, 2 * sizeof(float));
    b[i] = window[0] + 2 * window[1] + 4 * window[2];
  }
}

static void extremeLengths(void) {
#pragma wafer stencil
  for (int i = 0; i < n; ++i)
    b[i] += hypotf(a[i] * 1e25f, 1e25f) * 1e-25f +
            hypotf(a[i] * 1e-25f, 1e-25f) * 1e25f;
}

static void counterThatWraps(void) {
#pragma wafer stencil
  for (unsigned char t = 254; t != 2; ++t)
    for (int i = 0; i < n; ++i)
      a[i] += b[i];
}

// Each count is read later only in a type, or in a clause.
static void hiddenReads(void) {
  int width = 0, threads = 0, team = 0;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t, width += 2, ++threads)
    for (int i = 0; i < n; ++i)
      a[i] *= 0.5f;
  float (*rows)[width] = (void *)a;
#pragma omp parallel for if (threads > 0) num_threads(threads + 1)             \
    reduction(+ : team)
  for (int i = 0; i < 4; ++i) {
    // NOLINTNEXTLINE(readability-identifier-naming)
    extern int omp_get_num_threads(void);
    team += omp_get_num_threads();
  }
  printf("%.9g %d\n", rows[1][0], team);
}

static void clean(const float *gain) { cleaned += (int)*gain; }

static void cleanupAtEachStep(void) {
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    __attribute__((cleanup(clean))) float gain = 1;
    for (int i = 0; i < n; ++i)
      a[i] += gain;
  }
  printf("%d\n", cleaned);
}

// The table and its first member start at one address, but differ in size.
static void tableOfStructures(void) {
  static struct {
    float weights[2], density;
  } materials[3] = {{{1, 2}, 3}, {{4, 5}, 6}, {{7, 8}, 9}};
  int kind[40];
  for (int i = 0; i < n; ++i)
    kind[i] = i % 3;
#pragma wafer stencil
  for (int i = 0; i < n; ++i)
    b[i] += materials->weights[0] + materials[kind[i]].density;
}

int main(void) {
  fill(cube, 128, 1);
  fill(a, 40, 2);
  overlappingMoves();
  extremeLengths();
  counterThatWraps();
  hiddenReads();
  cleanupAtEachStep();
  tableOfStructures();
  dump("cube", cube, 128);
  dump("a", a, 40);
  dump("b", b, 40);
}
