// Four host threads launch one kernel at once, each on its own rows of one
// array.

// RUN: %{compare} --flags=-pthread --launches=4

#include "case.h"
#include <thread>
#include <vector>
constexpr int H = 34, W = 20;
static float u[H][W], v[H][W];

void rows(int first, int last) {
#pragma wafer stencil
  for (int y = first; y < last; ++y)
    for (int x = 1; x < W - 1; ++x)
      v[y][x] = u[y - 1][x] - u[y + 1][x] + u[y][x + 1];
}

int main() {
  fill(u, H * W, 1);
  std::vector<std::thread> pool;
  for (int p = 0; p < 4; ++p)
    pool.emplace_back(rows, 1 + 8 * p, 9 + 8 * p);
  for (auto &thread : pool)
    thread.join();
  dump("v", v, H * W);
}
