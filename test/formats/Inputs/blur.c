// The source of the stored folders and stats files.

#include <stdio.h>

enum { Height = 6, Width = 5 };
static float u[Height][Width], v[Height][Width];

int main(int argc, char **argv) {
  for (int y = 0; y < Height; ++y)
    for (int x = 0; x < Width; ++x)
      u[y][x] = (float)(y * y + 3 * x);
  float weight = 0.5f * (float)argc;
#pragma wafer stencil name(blur) block(3, 3)
  for (int y = 1; y < Height; ++y)
    for (int x = 1; x < Width; ++x)
      v[y][x] = weight * (u[y - 1][x] + u[y][x - 1]);
  printf("result %g %g\n", v[3][3], v[5][4]);
}
