// C++23 mdspan, column-major.

// RUN: %{compare} --flags="-std=c++23 -stdlib=libc++"

#include "case.h"
#include <mdspan>
#include <utility>
#include <vector>

int main() {
  std::vector<float> a(8 * 9 * 10), b(a.size());
  fill(a.data(), a.size(), 1);
  using View = std::mdspan<float, std::dextents<int, 3>, std::layout_left>;
  View u(a.data(), 8, 9, 10), v(b.data(), 8, 9, 10);
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    for (int k = 1; k < u.extent(2) - 1; ++k)
      for (int j = 1; j < u.extent(1) - 1; ++j)
        for (int i = 1; i < u.extent(0) - 1; ++i)
          v[i, j, k] = 0.5f * u[i - 1, j, k] + 0.3f * u[i, j + 1, k] +
                       0.2f * u[i, j, k - 1];
    std::swap(u, v);
  }
  dump("a", a.data(), a.size());
  dump("b", b.data(), b.size());
}
