// Generated programs that once failed, reduced.

// RUN: %{compare} --launches 27 --env WAFER_FABRIC=4x4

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

// A count of entries has no phases, but the parity of the step keeps its own.
static void levelsBesideACount(float *trace) {
  float *level[2] = {one, two};
  int count = 0;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    if (t % 2 == 0)
      trace[count++] = (float)t;
    for (int i = 1; i < length; ++i)
      level[(t + 1) % 2][i] = 0.5f * level[t % 2][i - 1];
  }
}

// Two reads cut this into 27 pieces, whose code did not fit.
static void fewReadsWrapEveryAxis(int n) {
#pragma wafer stencil block(1, 1)
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k)
        one[(i * n + j) * n + k] =
            two[((i + n - 2) % n * n + (j + n - 2) % n) * n + k] -
            two[((i + n - 1) % n * n + (j + n - 1) % n) * n + (k + n - 1) % n];
}

// The break is certain, so one cell is all that is read of the swapped grids.
static void breakBeforeEverySweep(float *trace, int stops) {
  float *a = one, *b = two;
  int t = 0;
#pragma wafer stencil
  while (t++ < steps) {
    trace[t] = a[2];
    if (stops)
      break;
    for (int i = 1; i < length; ++i)
      a[i] = b[i - 1];
    float *old = a;
    a = b;
    b = old;
  }
}

// No loop sweeps over `ends`, and some of its elements are the same one.
static void elementsThatCoincide(float *ends, int n) {
#pragma wafer stencil
  {
    for (int i = 0; i < length; ++i)
      one[i] *= 0.5f;
    ends[0] = one[1];
    ends[n - 1] += 2 * ends[1];
    ends[n / 2] += ends[0];
  }
}

// The host swaps the grids, and the kernel reads one cell of one of them.
static void cellOfSwappedGrid(void) {
  float *a = one, *b = two;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < length; ++i)
      b[i] = 0.5f * a[i - 1];
    b[0] = a[length / 2];
    printf("%d\n", t);
    float *old = a;
    a = b;
    b = old;
  }
}

// Only the launch knows that the loop takes more than one step.
static void slicesBeforeABreak(float *film, float found) {
  int t = 0;
#pragma wafer stencil
  do {
    for (int i = 0; i < length; ++i)
      film[t * length + i] = one[i];
    if (found > 9)
      break;
  } while (++t < steps);
}

// The rows are longer than the compiler's first guess at either pitch.
static void twoPitches(int first, int second) {
  static float cells[2][31 * 40];
  float *a = cells[0], *b = cells[1];
  fill(cells, sizeof cells / sizeof(float), 3);
#pragma wafer stencil
  for (int t = 0; t < 2; ++t) {
    for (int y = 0; y < 31; ++y)
      for (int x = 0; x < 37; ++x)
        a[y * first + x] = -a[y * first + x];
    for (int x = 1; x < 30; ++x)
      a[x] = a[first + x];
    float *old = a;
    a = b;
    b = old;
    int pitch = first;
    first = second;
    second = pitch;
  }
  dump("cells", cells, sizeof cells / sizeof(float));
}

// The second grid is only ever swapped, and swapped back.
static void swappedBack(void) {
  float *a = one, *b = two;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    float *old = a;
    a = b;
    b = old;
    if (t == 2)
      printf("%d\n", t);
    for (int i = 0; i < length; ++i)
      a[i] += 1;
    old = a;
    a = b;
    b = old;
  }
}

int main(void) {
  fill(one, 64, 1);
  fill(two, 64, 2);
  swappedWithoutSweep(2);
  breakInDoLoop(two + 40);
  slicesInInnerLoop(two);
  breakBeforeEverySweep(two + 56, 1);
  levelsWithOwnPitch();
  levelsBesideACount(two + 50);
  dump("one", one, 64);
  for (int n = 1; n <= 3; ++n)
    elementsThatCoincide(&two[40 + 3 * n], n);
  slicesBeforeABreak(two, 0);
  cellOfSwappedGrid();
  twoPitches(38, 38);
  swappedBack();
  dump("one", one, 64);
  fewReadsWrapEveryAxis(4);
  dump("one", one, 64);
  dump("two", two, 64);
  return 0;
}
