// Assigning a grid copies its array of extents too, which must stay sizes.
// The grid may also be one that is swapped.

// RUN: %{compare}

#include "case.h"
#include <vector>

struct Grid {
  long extents[2];
  std::vector<float> cells;
  float &operator()(long y, long x) { return cells[y * extents[1] + x]; }
};

int main() {
  Grid now{{7, 9}, std::vector<float>(63)}, old = now, spare = now;
  fill(now.cells.data(), now.cells.size(), 1);
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    old = now;
    for (int y = 1; y < 6; ++y)
      for (int x = 1; x < 8; ++x)
        now(y, x) = 0.5f * (old(y - 1, x) + old(y, x + 1));
    now.cells.swap(spare.cells);
  }
  dump("spare", spare.cells.data(), spare.cells.size());
  dump("now", now.cells.data(), now.cells.size());
}
