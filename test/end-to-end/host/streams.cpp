// Streams, strings and clocks touch no array, and vectors are followed through
// their swaps. Each stop fetches a row for the file and one cell.

// RUN: %{compare} --flags=-Werror --launches=4
// RUN: %{run} && %{traffic} --launches 4 --in 1 1 --out 1.1 1.3
// RUN: %{compare} --flags="-Werror -stdlib=libc++" --launches=4
// RUN: %{run} && %{traffic} --launches 4 --in 1 1 --out 1.1 1.3

#include "case.h"
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

struct Grid {
  int n;
  std::vector<float> cells = std::vector<float>(n * n);
  float &operator()(int y, int x) { return cells[y * n + x]; }
};

static void save(const std::string &name, Grid &grid) {
  std::ostringstream file;
  for (int x = 0; x < grid.n; ++x)
    file << std::setprecision(9) << grid(2, x) << '\n';
  std::cout << name << "\n" << file.str();
}

int main(int argc, char **) {
  Grid u{31 + argc}, v{31 + argc};
  fill(u.cells.data(), u.cells.size(), 1);
  auto last = std::chrono::steady_clock::now();
#pragma wafer stencil
  for (int t = 1; t <= 10; ++t) {
    for (int y = 1; y < u.n - 1; ++y)
      for (int x = 1; x < u.n - 1; ++x)
        v(y, x) = 0.5f * u(y - 1, x + 1) + 0.4f * u(y + 1, x - 1);
    std::swap(u, v);
    if (t % 3 == 0) {
      last = std::chrono::steady_clock::now();
      std::cout << "centre " << u(u.n / 2, u.n / 2) << std::endl;
      save("row" + std::to_string(t), u);
    }
  }
  dump("u", u.cells.data(), u.cells.size());
  dump("v", v.cells.data(), v.cells.size());
}
