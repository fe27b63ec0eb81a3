// Lambdas and references made before the statement, beside a swap of the very
// variables that they refer to.

// RUN: %{compare} --run 0 --run 1 --run 2 --run 3

#include "case.h"
#include <utility>
#include <vector>

constexpr int N = 14;

struct Solver {
  std::vector<float> now = std::vector<float>(N), next = now;

  void run() {
    auto smooth = [this] {
      for (int i = 1; i < N - 1; ++i)
        next[i] = 0.5f * (now[i - 1] + now[i + 1]);
    };
    const auto &latest = now;
#pragma wafer stencil
    for (int t = 0; t < 3; ++t) {
      smooth();
      now.swap(next);
      for (int i = 0; i < N; ++i)
        next[i] += 0.25f * latest[i];
    }
  }
};

int main(int argc, char **argv) {
  Solver solver, other;
  std::vector<float> u(N), v(N);
  fill(u.data(), N, 1);
  fill(solver.now.data(), N, 2);
  auto step = [&] {
    for (int i = 1; i < N - 1; ++i)
      v[i] = 0.3f * u[i - 1] + 0.6f * u[i + 1];
  };
  auto turn = [&] { std::swap(u, v); };
  auto &from = solver.now, &to = other.now;
  int form = arg(argc, argv, 1);
  if (form == 0) {
#pragma wafer stencil
    for (int t = 0; t < 3; ++t) {
      step();
      std::swap(u, v);
    }
  } else if (form == 1) {
#pragma wafer stencil
    for (int t = 0; t < 3; ++t) {
      step();
      turn();
    }
  } else if (form == 2) {
#pragma wafer stencil
    for (int t = 0; t < 3; ++t) {
      for (int i = 1; i < N; ++i)
        to[i] = from[i - 1] + 1;
      std::swap(solver, other);
    }
  } else {
    solver.run();
  }
  for (const auto *field : {&u, &v, &solver.now, &solver.next, &other.now})
    dump("field", field->data(), N);
}
