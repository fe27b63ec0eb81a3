// NaN and infinity spread as C says, from inputs in read-only memory. A pointer
// that the loop never uses may be null.

// RUN: %{compare}

#include "case.h"
#include <math.h>
#include <sys/mman.h>
enum { N = 1024 };

static const float weights[4] = {0.25f, 0.5f, 0.125f, 1};

static float run(float *out, float *in, const float *table, const float *extra,
                 int hasExtra) {
  float largest = 0;
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    out[i] = table[0] * in[i - 1] - table[1] * in[i + 1];
    if (hasExtra)
      out[i] += extra[i];
    largest = fmaxf(largest, out[i]);
  }
  return largest;
}

int main(void) {
  static float out[64];
  float *in = mmap(NULL, N * sizeof(float), PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fill(in, N, 1);
  in[10] = NAN;
  in[20] = in[30] = in[32] = INFINITY;
  in[40] = -INFINITY;
  if (mprotect(in, N * sizeof(float), PROT_READ) != 0)
    return 1;
  printf("%.9g\n", run(out, in, weights, NULL, 0));
  dump("out", out, 64);
}
