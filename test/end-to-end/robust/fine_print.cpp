// What C++ says in its rarer corners.

// RUN: %{compare} --launches 2

#include "case.h"
#include <algorithm>

namespace {

struct Constants {
  static inline float gain = 2;
  static float twice(float x) { return 2 * x; }
} constants;
int uses;

Constants &counted() {
  ++uses;
  return constants;
}

} // namespace

int main(int argc, char **) {
  static float a[40], b[40];
  float *end = nullptr;
  fill(a, 40, 1);
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    // NOLINTBEGIN(readability-static-accessed-through-instance)
    float gain = counted().gain;
    gain = counted().twice(gain);
    // NOLINTEND(readability-static-accessed-through-instance)
    for (int i = 1; i < 40; ++i) {
      const float &larger = std::max(a[i - 1], a[i]);
      float square = larger * larger;
      b[i] += gain * square + larger;
    }
    end = std::fill_n(a, -argc, 1.0f);
  }
  printf("%d %d\n", uses, int(end - a));
  dump("b", b, 40);
}
