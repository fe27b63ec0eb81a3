// Tables indexed by the step, in loops that do not just count. Each table ends
// at a page that cannot be touched, where the loop is done with it.

// RUN: %{compare} --run 0 --run 1 --run 2 --run 3 --run 4 --run 5 --run 6 --run 7

#include "case.h"
#include <sys/mman.h>
#include <unistd.h>

enum { H = 7, W = 9, Steps = 12 };
static int a[H][W], b[H][W];

static float *guarded(int count) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  float *table = (float *)(pages + page) - count;
  fill(table, count, 3);
  return table;
}

// The result is the number of steps that are still to come.
static int step(float source) {
  int largest = 0;
  for (int y = 1; y < H - 1; ++y)
    for (int x = 1; x < W - 1; ++x)
      b[y][x] = (a[y - 1][x] + a[y][x + 1]) / 2 + (int)(source * 9);
  for (int y = 1; y < H - 1; ++y)
    for (int x = 1; x < W - 1; ++x)
      a[y][x] = b[y][x];
  for (int x = 0; x < W; ++x) {
    a[0][x] -= 1;
    largest = a[0][x] > largest ? a[0][x] : largest;
  }
  return largest;
}

int main(int argc, char **argv) {
  float *history = guarded(Steps), *source = guarded(Steps);
  int t = 0, left = 1, count = 0, steps = Steps, most = 1000000;
  a[0][3] = Steps;
  switch (arg(argc, argv, 1)) {
  case 0:
#pragma wafer stencil
    for (t = 0; t < most; ++t) {
      left = step(0.5f);
      history[t] = (float)(left + a[2][2]);
      if (left == 0)
        break;
    }
    break;
  case 1:
#pragma wafer stencil
    while (left > 0) {
      left = step(0.5f);
      history[t++] = (float)a[2][2];
    }
    break;
  case 2:
#pragma wafer stencil
    do {
      left = step(source[t]);
      history[t] = (float)a[2][2];
    } while (++t < steps && left > 3);
    break;
  case 3:
#pragma wafer stencil
    for (int n = steps; n > 0; --n) {
      if (step(source[n - 1]) < 6)
        break;
      history[n - 1] = (float)step(0.2f);
    }
    break;
  case 4:
#pragma wafer stencil
    for (t = 0; t < 3 * steps; ++t) {
      step(t < steps ? source[t] : 0);
      if (t % 3 == 0)
        history[count++] = (float)a[2][2];
    }
    break;
  case 5:
#pragma wafer stencil
    for (t = 0; t < steps; ++t)
      if (step(source[t]) % 3 == 0)
        history[count++] = (float)t;
    break;
  case 6:
#pragma wafer stencil
    for (int round = 0; round < 2; ++round)
      for (t = 0; t < steps / 2; ++t) {
        history[round * 6 + t] = (float)step(source[t]);
        if (a[2][2] > 12)
          break;
      }
    break;
  default:
#pragma wafer stencil
  {
    left = step(0.1f);
    while (left > 2 && t < steps) {
      left = step(source[t]);
      history[t / 2] += (float)left;
      ++t;
    }
  }
  }
  printf("%d %d %d %d\n", t, left, count, a[3][3]);
  dump("history", history, Steps);
  return 0;
}
