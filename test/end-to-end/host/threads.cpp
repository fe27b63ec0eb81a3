// Threads keep their own arrays on one kernel's wafer, and so take it from each
// other.

// RUN: %{compare} --flags=-pthread --launches=36

#include "plate.h"
#include <thread>

static float grids[3][2][N][N], seen[3][12];

static void run(int thread) {
  Grid u = grids[thread][0], v = grids[thread][1];
  fill(u, N * N, thread);
#pragma wafer stencil
  for (int t = 0; t < 12; ++t) {
    sweep(u, v);
    exchange(&u, &v);
    fflush(stdout);
    seen[thread][t] = u[9][t];
  }
}

int main() {
  std::thread first(run, 0), second(run, 1);
  run(2);
  first.join();
  second.join();
  dump("grids", grids, sizeof grids / sizeof(float));
  dump("seen", seen, sizeof seen / sizeof(float));
}
