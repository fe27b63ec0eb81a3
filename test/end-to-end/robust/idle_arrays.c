// An array that only some steps use need not exist if no such step comes.

// RUN: %{compare} --launches 3

#include "case.h"
#include <sys/mman.h>

static float u[40], v[40];

static void run(float *mean, float *early, const float *source, float *echo,
                int steps, int from) {
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < 39; ++i)
      v[i] = 0.5f * (u[i - 1] + u[i + 1]);
    if (t >= from)
      for (int i = 0; i < 40; ++i)
        mean[i] += v[i];
    if (t % 10 != 5)
      v[3] += 1;
    else
      for (int i = 0; i < 40; ++i)
        early[i] = v[i];
    for (int i = 0; i < 40; ++i)
      u[i] = t == from ? source[i] : v[i];
    for (int pass = from; pass < t; ++pass)
      for (int i = 0; i < 40; ++i)
        echo[i] += u[i];
  }
}

int main(void) {
  static float extra[4][40];
  float *closed =
      mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fill(u, 40, 1);
  fill(extra, 160, 2);
  run(closed, NULL, closed, NULL, 5, 5);
  run(extra[0], closed, extra[2], closed, 5, 4);
  run(extra[0], extra[1], extra[2], extra[3], 6, 3);
  dump("u", u, 40);
  dump("extra", extra, 160);
}
