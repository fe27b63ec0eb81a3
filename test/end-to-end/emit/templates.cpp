// Instantiations with different kernels, told apart by numbers, types, classes
// and lambdas.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang++ -w -std=c++17 -I%{inputs} %s -o plain
// RUN: wafercc++ -w -std=c++17 -I%{inputs} --wafer-emit=out -fsyntax-only %s
// RUN: %{emitted} g++ -std=c++17 out/templates.host.cpp && count 20 < stats
// RUN: %{emitted} clang++ -std=c++17 out/templates.host.cpp && count 20 < stats

// RUN: not wafercc++ -w -std=c++17 -DLOCAL -I%{inputs} --wafer-emit=none \
// RUN:   -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: not ls none

#include "case.h"
constexpr int N = 40;
static float a[N], b[N];

template <typename Rule>
void apply(Rule rule) {
#pragma wafer stencil
  // CHECK: [[#@LINE+1]]:3: error: --wafer-emit cannot name the template arguments
  for (int i = 1; i < N - 1; ++i)
    b[i] += rule(a[i - 1], a[i + 1]);
}

template <typename T, int Radius>
struct Line {
  T cells[N] = {}, next[N] = {};
  void run(int steps);
};

template <typename Cell, int R>
void Line<Cell, R>::run(int steps) {
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
    for (int i = R; i < N - R; ++i)
      next[i] = cells[i - R] + cells[i + R] + Cell(i);
    for (int i = R; i < N - R; ++i)
      cells[i] = next[i];
    printf("%g\n", double(cells[7]));
  }
}

template <typename... Arrays>
void addAll(Arrays &...arrays) {
#pragma wafer stencil
  for (int i = 0; i < N; ++i)
    b[i] += (arrays[i] + ...);
}

template <float (*Rule)(float)>
void map() {
#pragma wafer stencil
  for (int i = 0; i < N; ++i)
    b[i] = Rule(b[i]);
}

// These come after the templates.
namespace {
struct Difference {
  float operator()(float left, float right) const { return left - right; }
};
} // namespace
static float gain = 0.75f;
struct Product {
  float operator()(float left, float right) const {
    return gain * left * right;
  }
};
static float half(float x) { return x / 2; }
static float square(float x) { return x * x; }

int main(int argc, char **) {
  fill(a, N, 1);
  float p = 0.25f * argc, q = 3.f * argc;
  apply(Difference());
  apply(Product());
  apply([&](float left, float right) { return p * left + q * right; });
  apply([=](float left, float right) { return q * left - p * right; });
#ifdef LOCAL
  struct Local : Difference {};
  apply(Local());
#endif

  Line<float, 1>().run(2);
  Line<float, 2>().run(2);
  Line<int, 2>().run(2);

  float c[N], d[N];
  int counts[N] = {1, 2, 3};
  fill(c, N, 2);
  fill(d, N, 3);
  addAll(c);
  addAll(d);
  addAll(c, d);
  addAll(a, d, c);
  map<half>();
  map<square>();
  map<half>();

  auto scale = [&](const auto &by) {
#pragma wafer stencil
    for (int i = 0; i < N; ++i)
      b[i] += p * by[i];
  };
  scale(c);
  scale(counts);
  scale(d);
  dump("b", b, N);
}
