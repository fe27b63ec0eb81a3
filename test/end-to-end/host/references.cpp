// The host prints through a reference that each step binds anew, and the wafer
// still takes the steps between in one launch.

// RUN: %{compare} --flags=-Werror --launches=8
// RUN: %{run} && %{traffic} --launches 8 --in 2 2 --out 2 2.2

// RUN: rm -rf %t.dir/out && wafercc++ -I%{inputs} --wafer-emit=%t.dir/out -fsyntax-only %s
// RUN: g++ -I%{inputs} -I%{build}/include %t.dir/out/references.host.cpp %{link} -o %t.dir/wafer
// RUN: %{run} && %{traffic} --launches 8 --in 2 2 --out 2 2.2
// RUN: %t.dir/plain > %t.expected && %{same} %t.expected %t.out

#include "plate.h"
#include <array>
#include <iostream>
#include <memory>
#include <utility>

using Plate = std::array<std::array<float, N>, N>;
static Plate plates[2];

static float relax(const Plate &from, Plate &to) {
  float largest = 0;
  for (int y = 1; y < N - 1; ++y)
    for (int x = 1; x < N - 1; ++x) {
      to[y][x] = 0.5f * from[y - 1][x] + 0.4f * from[y][x + 1];
      largest = std::max(largest, to[y][x]);
    }
  return largest;
}

int main() {
  fill(plates, 2 * N * N, 1);
  auto older = std::make_unique<Plate>(plates[0]);
  auto newer = std::make_unique<Plate>(plates[1]);
#pragma wafer stencil
  for (int t = 0; t < 10; ++t) {
    Plate &from = *older;
    Plate &to = *newer;
    relax(from, to);
    if (t % 3 == 0)
      std::cout << to[9][9] << '\n';
    std::swap(older, newer);
  }

#pragma wafer stencil
  for (int t = 0; t < 10; ++t) {
    auto &from = *older, &to = *newer;
    const float largest = relax(from, to);
    std::swap(older, newer);
    if (t % 3 == 0)
      std::cout << to[9][9] << ' ' << largest << '\n';
  }
  dump("older", older.get(), N * N);
  dump("newer", newer.get(), N * N);
}
