// Sources and receivers whose number and places are known only at run time, a
// loop over a list of offsets, and range-based loops over a field.

// RUN: %{compare} --run 3 --run 0 --run 7

#include "case.h"
#include <vector>

constexpr int N = 10, Steps = 5;
struct Point {
  int y, x;
};

int main(int argc, char **argv) {
  int count = arg(argc, argv, 1);
  std::vector<float> u(size_t{N} * N), v(u), traces(size_t{Steps} * count);
  std::vector<Point> sources = {{4, 5}, {2, 7}};
  int ry[7] = {1, 3, 5, 7, 8, 2, 4}, rx[7] = {2, 2, 8, 4, 4, 6, 1};
  fill(u.data(), u.size(), 1);
#pragma wafer stencil
  for (int t = 0; t < Steps; ++t) {
    for (float &cell : v)
      cell *= 0.5f;
    for (int y = 1; y < N - 1; ++y)
      for (int x = 1; x < N - 1; ++x)
        for (int side : {-1, 1})
          v[y * N + x] += 0.2f * (u[(y + side) * N + x] + u[y * N + x + side]);
    for (const Point &source : sources)
      v[source.y * N + source.x] += 1;
    for (int r = 0; r < count; ++r)
      traces[t * count + r] = v[ry[r] * N + rx[r]];
    u.swap(v);
  }
  dump("u", u.data(), u.size());
  dump("traces", traces.data(), traces.size());
}
