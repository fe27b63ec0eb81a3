// A branch with output runs on the host whole, even if it first does what the
// wafer cannot: a histogram, a copy in double, or an arc tangent.

// RUN: %{compare} --flags=-Werror --launches=9

#include "plate.h"
#include <math.h>

int main(void) {
  static int counts[16];
  static double wide[N];
  start();
#pragma wafer stencil
  for (int t = 1; t <= 12; ++t) {
    sweep(a, b);
    sweep(b, a);
    if (t % 6 == 0) {
      for (int x = 0; x < N; ++x)
        ++counts[(int)(a[9][x] * 10)];
      printf("%d\n", counts[5]);
    }
    if (t % 5 == 0) {
      for (int x = 0; x < N; ++x)
        wide[x] = a[x][20];
      printf("%.9g\n", wide[t]);
    }
    if (t == 6) {
      counts[0] = (counts[0] + (int)(a[counts[0]][3] * 20)) % N;
      printf("%.9g\n", b[counts[0]][4]);
    }
    if (t % 4 == 0) {
      for (int x = 0; x < N; ++x)
        a[x][x] = atanf(b[x][7]);
      puts("bent");
    }
  }
  finish();
}
