// An axis longer than 16 bits can count, and than any PE can hold.

// RUN: %{compare} --launches 99 --env WAFER_FABRIC=64x64

#include "case.h"
enum { X = 3, Y = 3, Z = 40000 };
static float a[X][Y][Z], b[X][Y][Z];

int main(void) {
  fill(a, (size_t)X * Y * Z, 1);
#pragma wafer stencil
  for (int i = 1; i < X - 1; ++i)
    for (int j = 1; j < Y - 1; ++j)
      for (int k = 1; k < Z - 1; ++k)
        b[i][j][k] = a[i - 1][j][k] + a[i][j + 1][k] + a[i][j][k - 1];
  dump("b", b[1][1], Z);
  return 0;
}
