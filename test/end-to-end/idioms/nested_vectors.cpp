// Rows allocated one by one, bounds from size(), and a copy by assignment.

// RUN: %{compare}

#include "case.h"
#include <vector>
using Grid = std::vector<std::vector<float>>;

int main() {
  Grid u(12, std::vector<float>(17));
  for (unsigned y = 0; y < u.size(); ++y)
    fill(u[y].data(), u[y].size(), y);
  Grid old;
  old = u;
#pragma wafer stencil
  for (int t = 0; t < 3; t++) {
    old = u;
    for (size_t y = 1; y < u.size() - 1; y++)
      for (size_t x = 1; x < u[0].size() - 1; x++)
        u[y][x] = old[y][x] - 0.3 * (old[y][x] - old[y - 1][x]) -
                  0.2 * (old[y][x] - old[y][x - 1]);
  }
  for (auto &row : u)
    dump("u", row.data(), row.size());
  for (auto &row : old)
    dump("old", row.data(), row.size());
}
