// The sweep is a helper defined after its use; the buffers alternate by a
// branch.

// RUN: %{compare} --run=4 --run=5

#include "case.h"

static void sweep(int nx, int ny, int nz, const float *from, float *to);

void evolve(int steps, int nx, int ny, int nz, float *even, float *odd) {
#pragma wafer stencil
  for (int t = 0; t < steps; t++) {
    if (t & 1)
      sweep(nx, ny, nz, odd, even);
    else
      sweep(nx, ny, nz, even, odd);
  }
}

static void sweep(int nx, int ny, int nz, const float *from, float *to) {
#define CELL(x, y, z) ((x) + nx * ((y) + ny * (z)))
  for (int x = 1; x < nx - 1; x++)
    for (int y = 1; y < ny - 1; y++)
      for (int z = 1; z < nz - 1; z++)
        to[CELL(x, y, z)] = 0.5f * from[CELL(x + 1, y, z)] +
                            0.3f * from[CELL(x, y - 1, z)] +
                            0.2f * from[CELL(x, y, z + 1)];
}

int main(int argc, char **argv) {
  static float even[7 * 8 * 9], odd[7 * 8 * 9];
  fill(even, 7 * 8 * 9, 1);
  fill(odd, 7 * 8 * 9, 2);
  evolve(arg(argc, argv, 1), 7, 8, 9, even, odd);
  dump("even", even, 7 * 8 * 9);
  dump("odd", odd, 7 * 8 * 9);
  return 0;
}
