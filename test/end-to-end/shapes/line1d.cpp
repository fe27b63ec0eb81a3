// One dimension, and more cells than one row of the fabric can hold.

// RUN: %{compare} --run=50 --run=90001 --env=WAFER_FABRIC=8x8

#include "case.h"
#include <utility>

int main(int argc, char **argv) {
  int n = arg(argc, argv, 1);
  float *u = new float[n], *v = new float[n];
  fill(u, n, 1);
  fill(v, n, 2);
#pragma wafer stencil
  for (int t = 0; t < 5; ++t) {
    for (int i = 2; i < n - 1; ++i)
      v[i] = 0.1f * u[i - 2] + 0.3f * u[i - 1] + 0.4f * u[i] + 0.2f * u[i + 1];
    std::swap(u, v);
  }
  dump("u", u, n);
  dump("v", v, n);
  delete[] u;
  delete[] v;
}
