// Only what a host statement touches moves. In the units of %{traffic}, both
// arrays are 1, and a PE's block of one array is 1/128.

// RUN: %{compare} --flags=-Werror --launches=21 --run=0 --run=1 --run=2 \
// RUN:   --run=3 --run=4 --run=5 --run=6

// Four stops, with nothing, a cell, a column, or one array.
// RUN: %{run} 0 && %{traffic} --launches 5 --in 1 1 --out 1 1.01
// RUN: %{run} 1 && %{traffic} --launches 5 --in 1 1 --out 1.02 1.04
// RUN: %{run} 2 && %{traffic} --launches 5 --in 1 1 --out 1.2 1.3
// RUN: %{run} 3 && %{traffic} --launches 5 --in 1 1 --out 2.9 3.1

// A store to one cell.
// RUN: %{run} 4 && %{traffic} --launches 5 --in 1.02 1.04 --out 1.02 1.08

// A call that may reach both arrays, but changes neither.
// RUN: %{run} 5 && %{traffic} --launches 5 --in 1 1 --out 4.9 5.1

// A cell at every step.
// RUN: %{run} 6 && %{traffic} --launches 21 --in 1 1 --out 1.1 1.2

#include "plate.h"

static void printColumn(Grid grid, int x) {
  for (int y = 0; y < N; ++y)
    printf("%.9g\n", grid[y][x]);
}

void (*volatile hidden)(void) = finish;

int main(int argc, char **argv) {
  int mode = arg(argc, argv, 1), period = mode == 6 ? 1 : 5;
  Grid u = a, v = b;
  start();
#pragma wafer stencil
  for (int t = 1; t <= 21; ++t) {
    sweep(u, v);
    exchange(&u, &v);
    if (t % period == 0) {
      printf("step %d\n", t);
      if (mode == 1 || mode == 6)
        printf("%.9g\n", u[N / 2][t]);
      else if (mode == 2)
        printColumn(u, t);
      else if (mode == 3)
        dump("u", u, N * N);
      else if (mode == 4)
        u[t][3] += (float)rand() / (float)RAND_MAX;
      else if (mode == 5)
        hidden();
    }
  }
  finish();
}
