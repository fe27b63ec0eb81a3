// Radius 4, a velocity field, and the oldest time level overwritten in place.

// RUN: %{compare}

#include "case.h"
#include <utility>
constexpr int NX = 14, NY = 13, NZ = 24;
using Plane = float[NY][NZ];
static Plane a[NX], b[NX], vel[NX];

int main() {
  fill(a, NX * NY * NZ, 1);
  fill(b, NX * NY * NZ, 2);
  fill(vel, NX * NY * NZ, 3);
  const float c[5] = {-0.4271f, 0.08f, -0.01f, 0.00127f, -0.00009f};
  Plane *u = a, *v = b;
#define RING(r)                                                                \
  (u[i - r][j][k] + u[i + r][j][k] + u[i][j - r][k] + u[i][j + r][k] +         \
   u[i][j][k - r] + u[i][j][k + r])
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    for (int i = 4; i < NX - 4; ++i)
      for (int j = 4; j < NY - 4; ++j)
        for (int k = 4; k < NZ - 4; ++k) {
          float lap = c[0] * u[i][j][k] + c[1] * RING(1) + c[2] * RING(2) +
                      c[3] * RING(3) + c[4] * RING(4);
          v[i][j][k] = 2.0f * u[i][j][k] - v[i][j][k] + vel[i][j][k] * lap;
        }
    std::swap(u, v);
  }
  dump("a", a, NX * NY * NZ);
  dump("b", b, NX * NY * NZ);
}
