// Sizes are constants, and the one argument is the number of steps.

#include "case.h"

enum { Height = 9, Width = 12, Cells = Height * Width };
static float a[Height][Width], b[Height][Width];

int main(int argc, char **argv) {
  int steps = arg(argc, argv, 1);
  fill(a, Cells, 1);
  fill(b, Cells, 2);
  float (*u)[Width] = a, (*v)[Width] = b;
#pragma wafer stencil name(smooth)
  for (int t = 0; t < steps; ++t) {
    for (int y = 1; y < Height - 1; ++y)
      for (int x = 1; x < Width - 1; ++x)
        v[y][x] =
            0.1875f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]);
    float (*old)[Width] = u;
    u = v;
    v = old;
  }
  dump("u", u, Cells);
  dump("v", v, Cells);
}
