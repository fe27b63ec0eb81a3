// A mound of water collapsing in a basin: the shallow-water equations on a
// staggered grid, forward-backward in time, with the depth taken from upwind.
// Usage: shallow_water [STEPS]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

constexpr int NX = 48, NY = 40;
// Velocities and fluxes lie on the faces of cells, and are zero at the walls.
static float depth[NX][NY];
static float u[NX + 1][NY], fluxX[NX + 1][NY];
static float v[NX][NY + 1], fluxY[NX][NY + 1];

static double volume() {
  double total = 0;
  for (auto &row : depth)
    for (float cell : row)
      total += cell;
  return total;
}

int main(int argc, char **argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 30;

  std::mt19937 random(1);
  std::uniform_real_distribution<float> ripple(-0.005f, 0.005f);
  for (int i = 0; i < NX; ++i)
    for (int j = 0; j < NY; ++j) {
      float r = std::hypot(i - NX / 2.0f, j - NY / 2.0f);
      depth[i][j] = 1 + 0.5f * std::exp(-r * r / 16) + ripple(random);
    }
  const double before = volume();

  constexpr float gravity = 9.81f, dtOverDx = 0.1f;
#pragma wafer stencil name(shallow_water)
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < NX; ++i)
      for (int j = 0; j < NY; ++j) {
        u[i][j] -= gravity * dtOverDx * (depth[i][j] - depth[i - 1][j]);
        fluxX[i][j] = u[i][j] * (u[i][j] > 0 ? depth[i - 1][j] : depth[i][j]);
      }
    for (int i = 0; i < NX; ++i)
      for (int j = 1; j < NY; ++j) {
        v[i][j] -= gravity * dtOverDx * (depth[i][j] - depth[i][j - 1]);
        fluxY[i][j] = v[i][j] * (v[i][j] > 0 ? depth[i][j - 1] : depth[i][j]);
      }
    for (int i = 0; i < NX; ++i)
      for (int j = 0; j < NY; ++j)
        depth[i][j] -= dtOverDx * (fluxX[i + 1][j] - fluxX[i][j] +
                                   fluxY[i][j + 1] - fluxY[i][j]);
  }

  std::printf("after %d steps: depth %.3f at the centre, volume kept %.4f\n",
              steps, depth[NX / 2][NY / 2], volume() / before);
}
