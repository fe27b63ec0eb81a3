// An occasional copy to a frame that the step picks is work for the host, so
// the steps between take one launch.

// RUN: %{compare} --flags=-Werror --launches=4

#include "plate.h"

static float frames[3][N][N];

int main(void) {
  start();
#pragma wafer stencil
  for (int t = 0; t < 15; ++t) {
    sweep(a, b);
    sweep(b, a);
    if (t % 5 == 0)
      for (int y = 0; y < N; ++y)
        for (int x = 0; x < N; ++x)
          frames[t / 5][y][x] = a[y][x];
  }
  dump("frames", frames, 3 * N * N);
  finish();
}
