// A time loop that swaps two buffers. After it, both buffers and both pointers are as C++ leaves them.

// RUN: %{compare} --run=1 --run=4 --run=5

#include "case.h"
constexpr int NX = 9, NY = 7, NZ = 20;
static float a[NX][NY][NZ], b[NX][NY][NZ];

int main(int argc, char **argv) {
  int steps = arg(argc, argv, 1);
  fill(a, NX * NY * NZ, 1);
  fill(b, NX * NY * NZ, 2);
  float (*u)[NY][NZ] = a, (*v)[NY][NZ] = b;
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 1; j < NY - 1; ++j)
        for (int k = 1; k < NZ - 1; ++k)
          v[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                        u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]) *
                       0.16666f;
    float (*old)[NY][NZ] = u;
    u = v;
    v = old;
  }
  printf("u is %s\n", u == a ? "a" : "b");
  dump("a", a, NX * NY * NZ);
  dump("b", b, NX * NY * NZ);
}
