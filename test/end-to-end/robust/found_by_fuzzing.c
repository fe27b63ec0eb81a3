// Generated programs that once failed, reduced.

// RUN: %{compare} --launches 9 --env WAFER_FABRIC=2x2

#include "case.h"

static float one[64], two[64];
static int length = 9, steps = 4;

// The sweep is empty, and only single cells of the swapped grids are left.
static void swappedWithoutSweep(int n) {
  float *a = one, *b = two;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    b[n / 2] += a[0] + 1;
    for (int i = 1; i < n - 1; ++i)
      b[i] = a[i - 1] + a[i + 1];
    float *old = a;
    a = b;
    b = old;
  }
}

// The counter depends on a sum by way of the break.
static void breakInDoLoop(float *trace) {
  int t = 0;
  float total = 0;
#pragma wafer stencil
  do {
    if (total > 9)
      break;
    total = 0;
    for (int i = 0; i < length; ++i)
      total += one[i] *= 1.3f;
    trace[t] = total;
  } while (++t < steps);
}

static void slicesInInnerLoop(const float *film) {
#pragma wafer stencil
  for (int round = 0; round < 2; ++round)
    for (int t = 0; t < steps; ++t)
      for (int i = 0; i < length; ++i)
        one[i] = 0.5f * one[i] + film[t * length + i];
}

// The size of a grid is read through the parity of the step.
static void levelsWithOwnPitch(void) {
  struct {
    int pitch;
    float *cells;
  } level[2] = {{length - 2, one}, {length - 2, two}};
#pragma wafer stencil
  for (int t = 0; t < steps; ++t)
    for (int y = 1; y < 5; ++y)
      for (int x = 0; x < 6; ++x)
        level[(t + 1) % 2].cells[y * level[(t + 1) % 2].pitch + x] =
            level[t % 2].cells[(y - 1) * level[t % 2].pitch + x] + 1;
}

int main(void) {
  fill(one, 64, 1);
  fill(two, 64, 2);
  swappedWithoutSweep(2);
  breakInDoLoop(two + 40);
  slicesInInnerLoop(two);
  levelsWithOwnPitch();
  dump("one", one, 64);
  dump("two", two, 64);
  return 0;
}
