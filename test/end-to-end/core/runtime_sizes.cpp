// Sizes, step count and coefficient are known only at run time; one kernel runs
// at two sizes.

// RUN: %{compare} --run="8 6 17 3" --run="3 3 3 2" --launches=2

#include "case.h"
#include <utility>
#include <vector>

void heat(float *u, float *v, int nx, int ny, int nz, int steps, float alpha) {
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < nx - 1; ++i)
      for (int j = 1; j < ny - 1; ++j)
        for (int k = 1; k < nz - 1; ++k) {
          int c = (i * ny + j) * nz + k;
          v[c] = u[c] + alpha * (u[c - ny * nz] + u[c + ny * nz] + u[c - nz] +
                                 u[c + nz] + u[c - 1] + u[c + 1] - 6.0f * u[c]);
        }
    std::swap(u, v);
  }
}

int main(int argc, char **argv) {
  for (int grow = 0; grow < 2; ++grow) {
    int nx = arg(argc, argv, 1) + grow, ny = arg(argc, argv, 2) + 2 * grow,
        nz = arg(argc, argv, 3);
    std::vector<float> u(nx * ny * nz), v(u.size());
    fill(u.data(), u.size(), 1);
    fill(v.data(), v.size(), 2);
    heat(u.data(), v.data(), nx, ny, nz, arg(argc, argv, 4),
         0.1f + 0.02f * grow);
    dump("u", u.data(), u.size());
    dump("v", v.data(), v.size());
  }
}
