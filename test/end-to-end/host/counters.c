// Variables that only the loop's own header, or the start of its next step,
// reads must still follow the steps that the wafer takes.

// RUN: %{compare} --launches=12

#include "plate.h"

int main(void) {
  int t, round, left;
  float gain;
  start();
#pragma wafer stencil
  for (t = 0; t <= 5; t++) {
    if (t == 1)
      puts("warm");
    sweep(a, b);
    sweep(b, a);
  }

#pragma wafer stencil
  for (left = 7, gain = 1; left > 0;) {
    if (left % 3 == 0)
      printf("%.9g\n", gain);
    sweep(a, b);
    sweep(b, a);
    gain = a[5][5];
    --left;
  }

  // Here the annotated statement is only a part of the loop.
  for (round = 0; round < 3;) {
#pragma wafer stencil
    {
      sweep(a, b);
      sweep(b, a);
      ++round;
    }
  }
  finish();
}
