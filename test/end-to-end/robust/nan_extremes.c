// Each spelling of a maximum or minimum treats a NaN in its own way.

// RUN: %{compare} --launches 5

#include "case.h"
#include <math.h>

#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define MIN(x, y) ((x) < (y) ? (x) : (y))

static float u[6][8], v[6][8];

static void reduce(float first) {
  float takes = first, passes = first, library = first, even = first;
  double least = first;
#pragma wafer stencil
  for (int y = 0; y < 6; ++y)
    for (int x = 0; x < 8; ++x) {
      takes = MAX(takes, u[y][x]);
      passes = MAX(u[y][x], passes);
      library = fmaxf(library, u[y][x]);
      least = MIN(least, u[y][x]);
      if (x % 2 == 0)
        even = MAX(even, u[y][x]);
      v[y][x] = MAX(0.5f, u[y][x]) + MIN(u[y][x], 0.5f);
    }
  printf("%g %g %g %g %g\n", takes, passes, library, least, even);
  dump("v", v, 48);
}

int main(void) {
  fill(u, 48, 1);
  reduce(0.5f);
  reduce(NAN);
  u[1][2] = INFINITY;
  u[2][2] = -INFINITY;
  reduce(0.5f);
  u[5][7] = NAN;
  reduce(0.5f);

  // A run that blows up does not converge.
  int t = 0;
  for (int cell = 0; cell < 48; ++cell)
    u[cell / 8][cell % 8] = 1e30f;
#pragma wafer stencil
  for (; t < 20; ++t) {
    float change = 0;
    for (int y = 0; y < 6; ++y)
      for (int x = 0; x < 8; ++x) {
        change = MAX(change, fabsf(1e5f * u[y][x] - u[y][x]));
        u[y][x] *= 1e5f;
      }
    if (change < 1e-4f)
      break;
  }
  printf("%d\n", t);
}
