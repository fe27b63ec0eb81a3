// Each way of marking a statement, and macros that hold more than the mark.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -w -std=c2x -I%{inputs} %s -o plain
// RUN: wafercc -w -std=c2x --wafer-scop -DWAFER -I%{inputs} --wafer-emit=out -fsyntax-only %s
// RUN: %{emitted} gcc -fopenmp out/spellings.host.c && count 15 < stats
// RUN: cp %s as.cpp
// RUN: wafercc++ -w --wafer-scop -fopenmp -DWAFER -I%{inputs} --wafer-emit=out -fsyntax-only as.cpp
// RUN: %{emitted} g++ -fopenmp out/as.host.cpp && count 15 < stats

#include "case.h"

// clang-format off
#define ON_WAFER _Pragma("wafer stencil")
#define EACH(i) ON_WAFER for (int i = 1; i < 63; ++i)
#define BLEND(to, from) do { EACH(k) to[k] = from[k - 1] - 0.5f * from[k + 1]; } while (0)
#define DEFINE(name, factor) static void name(void) { EACH(k) a[k] *= factor; }
#define STEP(t) \
  for (int i = 1; i < 63; ++i) b[i] = 0.5f * (a[i - 1] + a[i + 1]); \
  printf("%.9g\n", b[t]); \
  for (int i = 1; i < 63; ++i) a[i] = b[i]

float a[64], b[64];
DEFINE(halve, 0.5f)

// The statement's own `scale` must not stand in for this one.
static float scale = 3;
static float scaled(float x) { return scale * x; }

int main(void) {
  float scale = 0.25f;
  fill(a, 64, 1);
  [[wafer::stencil]] for (int i = 1; i < 63; ++i)
    b[i] = a[i - 1] + scale * scaled(a[i + 1]);

  ON_WAFER
  for (int i = 1; i < 63; ++i)
    a[i] = b[i - 1] - b[i + 1];

  _Pragma("wafer stencil") for (int i = 0; i < 64; ++i) b[i] += a[i];
  EACH(j) a[j] += b[j - 1];
  if (scale > 0)
    BLEND(b, a);
  else
    puts("never");
  halve();

#ifdef WAFER
#pragma wafer stencil
#endif
#ifdef _OPENMP
#pragma omp parallel for
#endif
  // A comment between.
  for (int i = 0; i < 64; ++i)
    a[i] -= b[i];

#pragma scop
  for (int i = 0; i < 64; ++i)
    a[i] *= b[i];
#pragma endscop

#pragma wafer stencil
  for (int t = 1; t < 3; ++t) {
    STEP(t);
  }

#pragma scop
  for (int t = 1; t < 4; ++t) {
    for (int i = 0; i < 64; ++i)
      a[i] += b[i];
    printf("%.9g\n", a[t]);
  }
#pragma endscop
  dump("a", a, 64);
}
