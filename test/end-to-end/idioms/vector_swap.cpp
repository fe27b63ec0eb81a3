// std::vector, size_t indices, an index lambda, and vector::swap.

// RUN: %{compare} --run="13 18 3"

#include "case.h"
#include <vector>

int main(int argc, char **argv) {
  const std::size_t h = arg(argc, argv, 1), w = arg(argc, argv, 2),
                    steps = arg(argc, argv, 3);
  std::vector<float> u(h * w), v(h * w);
  fill(u.data(), u.size(), 1);
  auto at = [w](std::size_t y, std::size_t x) { return y * w + x; };
#pragma wafer stencil
  for (std::size_t t = 0; t != steps; ++t) {
    for (std::size_t y = 1; y + 1 < h; ++y)
      for (std::size_t x = 1; x + 1 < w; ++x)
        v[at(y, x)] = (u[at(y - 1, x)] + u[at(y + 1, x)] + u[at(y, x - 1)] +
                       2 * u[at(y, x + 1)]) /
                      5;
    u.swap(v);
  }
  dump("u", u.data(), u.size());
  dump("v", v.data(), v.size());
}
