// Lambdas with several captures, defined outside the statement. Each compiler
// would order the captures its own way.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang++ -w -I%{inputs} %s -o plain
// RUN: wafercc++ -w -I%{inputs} --wafer-emit=out -fsyntax-only %s
// RUN: %{emitted} g++ out/lambdas.host.cpp && count 1 < stats
// RUN: FileCheck %s < out/lambdas.host.cpp

#include "case.h"
#include <vector>
#define BY_VALUE [=]

struct Solver {
  float damping = 0.875f;

  void run(int h, int w) {
    std::vector<float> u(h * w), v(h * w);
    fill(u.data(), u.size(), 1);
    char shift = 1;
    double weight = 0.25 * h;
    // CHECK: {{^ *}}auto index = [ w, shift]
    auto index = BY_VALUE(int y, int x) { return y * w + x + shift - 1; };
    // CHECK: {{^ *}}auto update = [ weight, &v, &index, this, &u]
    auto update = [&, weight](int y, int x) {
      float &cell = v[index(y, x)];
      cell =
          damping * float(weight) * (u[index(y - 1, x)] - u[index(y, x + 1)]);
    };
#pragma wafer stencil
    for (int t = 0; t < 3; ++t) {
      for (int y = 1; y < h; ++y)
        for (int x = 0; x < w - 1; ++x)
          update(y, x);
      u = v;
    }
    dump("u", u.data(), u.size());
  }
};

int main(int argc, char **) { Solver().run(6 + argc, 11); }
