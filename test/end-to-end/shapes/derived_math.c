// Functions that the wafer derives from its own. The results are divided by the
// host's, so that small ones must be accurate too.

// RUN: %{compare} --tolerance 2e-5 --env WAFER_FABRIC=4x1

#include "case.h"
#include <math.h>

#define FUNCTIONS(DO)                                                          \
  DO(cbrtf(-x));                                                               \
  DO(coshf(x));                                                                \
  DO(sinhf(x));                                                                \
  DO(exp2f(x));                                                                \
  DO(expm1f(x));                                                               \
  DO(expm1f(-x));                                                              \
  DO(fdimf(x, 1));                                                             \
  DO(log10f(x));                                                               \
  DO(log1pf(x));                                                               \
  DO(log2f(x));                                                                \
  DO(tanf(x));                                                                 \
  DO(roundf(-x));                                                              \
  DO(rintf(x));                                                                \
  DO(truncf(-x));                                                              \
  DO(copysignf(x, -x));                                                        \
  DO(floorf(log2f(x)));                                                        \
  DO(floorf(log10f(x)));                                                       \
  DO(floorf(cbrtf(x)));                                                        \
  DO(!!isfinite(1 / (x - 1)));                                                 \
  DO(!!isinf(1 / (x - 1)));                                                    \
  DO(!!signbit(1 - x))

enum { N = 12, Count = 21 };
static float in[N] = {1e-6f, 0.01f, 0.2f, 0.49999997f, 0.5f, 1,
                      1.5f,  2.5f,  8,    10,          27,   64};
static float out[Count][N];

int main(void) {
#define STORE(VALUE) out[row++][i] = (float)(VALUE)
#pragma wafer stencil
  for (int i = 0; i < N; ++i) {
    float x = in[i];
    int row = 0;
    FUNCTIONS(STORE);
  }
#define SHOW(VALUE)                                                            \
  printf("%.7f\n",                                                             \
         (VALUE) != 0 ? out[row][i] / (float)(VALUE) : 1 + out[row][i]);       \
  ++row
  for (int i = 0; i < N; ++i) {
    float x = in[i];
    int row = 0;
    FUNCTIONS(SHOW);
  }
  return 0;
}
