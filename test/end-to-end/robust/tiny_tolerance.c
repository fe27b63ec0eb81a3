// A tolerance below the range of float still ends the loop at no change, whether
// it is a constant or a variable.

// RUN: %{compare}

#include <math.h>
#include <stdio.h>
static float u[12], v[12];

int main(int argc, char **argv) {
  double tolerance = 1e-300 * argc;
  float change = 1, total = 1;
  int steps = 0;
  v[3] = 1;
#pragma wafer stencil
  while (steps < 50 && (tolerance <= change || total >= 1e-200)) {
    change = total = 0;
    for (int i = 0; i < 12; ++i) {
      change = fmaxf(change, fabsf(v[i] - u[i]));
      total += fabsf(v[i] - u[i]);
      u[i] = v[i];
    }
    ++steps;
  }
  printf("%d\n", steps);
}
