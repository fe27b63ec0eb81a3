// A clock in double precision decides each step as it does on the host, though
// floats would not: ten steps of 0.1 stay below 1 only in double. The wafer
// still takes many steps in a launch.

// RUN: %{compare} --flags=-Werror --run=0 --run=5 --run=6
// RUN: %{compare} --flags=-Werror --run=3 --run=4 --launches=11
// RUN: %{compare} --flags=-Werror --run=1 --launches=4
// RUN: %{compare} --flags=-Werror --run=2 --launches=3
// RUN: env WAFER_VERIFY=1 %t.dir/wafer 2 > %t.out

#include "plate.h"
#include <math.h>

int main(int argc, char **argv) {
  Grid u = a, v = b;
  double now = 0, dt = 0.05 * argc, next = 0.8;
  int steps = 0;
  start();
  switch (arg(argc, argv, 1)) {
  case 0:
#pragma wafer stencil
    while (now < 1.0) {
      sweep(u, v);
      exchange(&u, &v);
      now += dt;
      ++steps;
    }
    break;
  case 1: // Output at given times.
#pragma wafer stencil
    for (double t = 0; t <= 3; t += dt) {
      sweep(u, v);
      exchange(&u, &v);
      if (t >= next) {
        printf("at %a: %.9g\n", t, u[9][9]);
        next += 0.8;
      }
    }
    break;
  case 2: // A source that ends, and a last step that is cut short.
#pragma wafer stencil
    do {
      if (now + dt > 2.05)
        dt = 2.05 - now;
      if (now < 1.0)
        u[9][9] += (float)(now * dt);
      sweep(u, v);
      exchange(&u, &v);
      now += dt;
    } while (now < 2.05);
    break;
  case 3: // Only the host looks at the clock.
#pragma wafer stencil
    for (steps = 1; steps <= 10; ++steps, now += dt) {
      sweep(u, v);
      exchange(&u, &v);
      if (steps % 4 == 0)
        printf("at %a\n", now);
    }
    break;
  case 4: // Either branch needs the host, so the kernel never tests the clock.
#pragma wafer stencil
    while (now < 1.0) {
      if (steps % 2)
        puts("odd");
      else
        puts("even");
      sweep(u, v);
      exchange(&u, &v);
      now += dt;
      ++steps;
    }
    break;
  case 5: // No test at all. In float this clock would stand still.
    now = 1e9;
#pragma wafer stencil
    for (int round = 0; round < argc; ++round)
      for (int t = 0; t < 7; t += 2) {
        sweep(u, v);
        exchange(&u, &v);
        now += dt;
        dt *= t == 4 ? 1.1 : 0.99;
      }
    break;
  default: // Data ends the loop first.
#pragma wafer stencil
    while (now < 100) {
      sweep(u, v);
      exchange(&u, &v);
      now += dt;
      if (fabsf(u[9][9] - v[9][9]) < 1e-3f)
        break;
    }
  }
  printf("steps=%d now=%a dt=%a\n", steps, now, dt);
  finish();
}
