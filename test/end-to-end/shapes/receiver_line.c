// Receivers along a line, with the step as the first subscript and as the last.

// RUN: %{compare} --flags=-Werror

#include "plate.h"

int main(void) {
  static float byStep[10][4], byReceiver[3][10];
  Grid u = a, v = b;
  start();
#pragma wafer stencil
  for (int t = 0; t < 10; ++t) {
    sweep(u, v);
    for (int q = 0; q < 4; ++q)
      byStep[t][q] = v[5 * q + 2][20];
    for (int q = 0; q < 3; ++q)
      byReceiver[q][t] = v[7][3 * q + 1];
    exchange(&u, &v);
  }
  dump("byStep", byStep, 40);
  dump("byReceiver", byReceiver, 30);
}
