// Cells are structs, moved along a table of directions.

// RUN: %{compare}

#include "case.h"
#include <array>
constexpr int H = 13, W = 16;
struct Cell {
  float f[5];
  float density;
};
constexpr std::array<int, 5> dy{0, 1, 0, -1, 0}, dx{0, 0, 1, 0, -1};
static Cell from[H][W], to[H][W];

int main() {
  fill(from, H * W * 6, 1);
#pragma wafer stencil
  for (int y = 1; y < H - 1; ++y)
    for (int x = 1; x < W - 1; ++x) {
      float in[5], rho = 0;
      for (int q = 0; q < 5; ++q) {
        in[q] = from[y - dy[q]][x - dx[q]].f[q];
        rho += in[q];
      }
      Cell &cell = to[y][x];
      for (int q = 0; q < 5; ++q)
        cell.f[q] = in[q] + 0.8f * (rho / 5 - in[q]);
      cell.density = rho;
    }
  dump("to", to, H * W * 6);
}
