// Host statements whose touches are not what they seem at first.

// RUN: %{compare} --launches=24 --run=0 --run=1 --run=2 --run=3 --run=4 --run=5 --run=6 --run=7 --run=8

#include "plate.h"
#include <cstring>
#include <iostream>
#include <sstream>
#include <thread>
#include <vector>

template <typename Statement>
static void steps(Statement host) {
  Grid u = a, v = b;
#pragma wafer stencil
  for (int t = 1; t <= 7; ++t) {
    sweep(u, v);
    exchange(&u, &v);
    printf("step %d\n", t);
    host(u, t);
  }
}

// The kernel writes an array that ends with each step.
static void shortLived() {
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    float local[N][N];
    printf("%d\n", memset(local, 0, sizeof local) != nullptr);
    sweep(a, local);
    sweep(local, a);
    printf("%.9g\n", local[9][9]);
  }
  float reuses[N][N];
  fill(reuses, N * N, 3);
  dump("reuses", reuses, N * N);
}

// Two kernels share the arrays, and the loop's own test reads one.
static void twoKernels() {
#pragma wafer stencil
  for (int t = 0; printf("%.9g\n", a[8][t]) && t < 4; ++t) {
    sweep(a, b);
    const float seen = (float)printf("%d\n", t) * b[20][20];
    sweep(b, a);
    printf("%.9g\n", seen);
  }
}

int main(int argc, char **argv) {
  start();
  int row = 1, *alias = argc > 1 ? &row : &argc;
  switch (arg(argc, argv, 1)) {
  case 0: // The subscript changes through another name.
    steps([&](Grid u, int) { *alias += 4, printf("%.9g\n", u[row][9]); });
    break;
  case 1: // The library changes it.
    steps([&](Grid u, int t) {
      int next = 4 * t;
      memcpy(&row, &next, sizeof row);
      printf("%.9g\n", u[row][9]);
    });
    break;
  case 2: // It comes from the array itself.
    steps([](Grid u, int) { printf("%.9g\n", u[int(u[9][9] * 30)][20]); });
    break;
  case 3: // The cells leave as characters.
    steps([](Grid u, int t) {
      std::stringstream file;
      float cells[N];
      file.write(reinterpret_cast<char *>(u[4 * t]), sizeof cells);
      file.read(reinterpret_cast<char *>(cells), sizeof cells);
      dump("row", cells, N);
    });
    break;
  case 4: // Another thread looks.
    steps([](Grid u, int) { std::thread(dump, "u", u, N * N).join(); });
    break;
  case 5: // A cell gets back the value that the host last saw in it.
    steps([](Grid u, int) { u[9][9] = u[9][20] = 0.5f; });
    break;
  case 6: // A counter of the helper's own picks the row.
    steps([](Grid u, int) {
      static int calls = 0;
      printf("%.9g\n", u[calls += 4][9]);
    });
    break;
  case 7:
    shortLived();
    break;
  default:
    twoKernels();
  }
  finish();
}
