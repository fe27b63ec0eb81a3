// The condition for output reads a cell that moves with the step. The wafer
// cannot decide it, so the host does, and the sweeps still run on the wafer.

// RUN: %{compare} --launches=6

#include "plate.h"

int main(void) {
  start();
#pragma wafer stencil
  for (int t = 0; t < 6; ++t) {
    if (a[3][t] > 0.5f)
      printf("hot at %d\n", t);
    sweep(a, b);
    sweep(b, a);
  }
  finish();
}
