// Ten steps of 0.1 stay below 1 in double but not in float, so the host keeps
// the clock. The history's subscript moves with the step.

// RUN: %{compare} --launches=11

#include "case.h"
enum { N = 40 };
static float a[N], b[N], history[12][N];

int main(void) {
  double now = 0;
  int steps = 0;
  fill(a, N, 1);
#pragma wafer stencil
  while (now < 1.0) {
    for (int i = 1; i < N - 1; ++i)
      b[i] = 0.5f * (a[i - 1] + a[i + 1]);
    for (int i = 1; i < N - 1; ++i)
      history[steps][i] = a[i] = b[i];
    now += 0.1;
    ++steps;
  }
  printf("%d\n", steps);
  dump("history", history, 12 * N);
  return 0;
}
