// A sweep that only some PEs have cells of, under a condition known at run time.

// RUN: %{compare} --env=WAFER_FABRIC=3x3

#include <stdio.h>
static int a[27][24], x[27][24];

int main(int argc, char **argv) {
  for (int i = 0; i < 27; ++i)
    a[i][3] = i;
#pragma wafer stencil block(9, 8)
  for (int t = 0; t < 4 * argc; ++t) {
    for (int i = 0; i < 27; ++i)
      for (int j = 0; j < 24; ++j)
        a[i][j] += 1 + x[i][j];
    if (t == argc)
      for (int i = 17; i < 25; ++i)
        for (int j = 1; j < 21; ++j)
          x[i][j] = a[i][j];
  }
  printf("%d\n", a[20][3]);
}
