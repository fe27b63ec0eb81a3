// The loop is a template over the point update; the attribute spelling; two
// instantiations.

// RUN: %{compare} --flags=-Wno-unknown-attributes --launches=2

#include "case.h"
#include <memory>

template <typename F>
void forInterior(int h, int w, F update) {
  [[wafer::stencil]] for (int y = 1; y < h - 1; ++y)
    for (int x = 1; x < w - 1; ++x)
      update(y, x);
}

int main() {
  int h = 10, w = 13;
  auto u = std::make_unique<float[]>(h * w),
       v = std::make_unique<float[]>(h * w);
  fill(u.get(), h * w, 1);
  forInterior(h, w, [&](int y, int x) {
    v[y * w + x] = u[y * w + x + 1] - u[(y - 1) * w + x];
  });
  forInterior(h, w, [&](auto y, auto x) {
    u[y * w + x] += v[(y + 1) * w + x] * v[y * w + x - 1];
  });
  dump("u", u.get(), h * w);
}
