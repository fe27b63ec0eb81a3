// Radius 2, three time levels in rotation.

// RUN: %{compare} --run=4 --run=5 --run=6

#include "case.h"
constexpr int NX = 10, NY = 9, NZ = 16;
using Plane = float[NY][NZ];
static Plane level[3][NX];

int main(int argc, char **argv) {
  const int steps = arg(argc, argv, 1);
  fill(level, 3 * NX * NY * NZ, 1);
  Plane *prev = level[0], *u = level[1], *next = level[2];
  const float c0 = -7.5f, c1 = 4.0f / 3, c2 = -1.0f / 12, courant = 0.04f;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int i = 2; i < NX - 2; ++i)
      for (int j = 2; j < NY - 2; ++j)
        for (int k = 2; k < NZ - 2; ++k) {
          float near = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                       u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1];
          float far = u[i - 2][j][k] + u[i + 2][j][k] + u[i][j - 2][k] +
                      u[i][j + 2][k] + u[i][j][k - 2] + u[i][j][k + 2];
          next[i][j][k] = 2 * u[i][j][k] - prev[i][j][k] +
                          courant * (c0 * u[i][j][k] + c1 * near + c2 * far);
        }
    Plane *spare = prev;
    prev = u;
    u = next;
    next = spare;
  }
  dump("u", u, NX * NY * NZ);
  dump("levels", level, 3 * NX * NY * NZ);
}
