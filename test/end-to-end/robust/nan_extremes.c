// Each spelling of a maximum or minimum treats a NaN in its own way.

// RUN: %{compare} --launches 17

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

  // Downward, in two loops and in pieces, and with two updates in a cell.
  float twice = first, rarely = first;
#pragma wafer stencil
  for (int y = 5; y >= 0; --y) {
    for (int x = 0; x < 8; ++x) {
      twice = MAX(twice, u[y][(x + 1) % 8]);
      if (u[y][x] < 0.5f)
        twice = MAX(twice, 2 * u[y][x]);
    }
    for (int x = 7; x > 3; --x) {
      twice = MAX(twice, 0.5f * u[y][x]);
      if (u[y][x] > 2)
        rarely = MIN(rarely, -u[y][x]);
      u[y][x] *= 0.9f;
    }
  }
  printf("%g %g\n", twice, rarely);
}

int main(void) {
  fill(u, 48, 1);
  reduce(0.5f);
  reduce(NAN);
  u[1][2] = INFINITY;
  u[2][2] = -INFINITY;
  reduce(0.5f);
  for (int cell = 7; cell < 48; cell += 13) {
    fill(u, 48, cell);
    u[0][cell % 5] = u[cell / 8][cell % 8] = NAN;
    reduce(3);
  }
  u[5][7] = u[0][4] = NAN;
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
