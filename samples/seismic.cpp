// A seismic wave through layered rock: the 25-point stencil, eighth order in
// space, with a velocity for each cell.
// Usage: seismic [STEPS]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>

constexpr int NX = 28, NY = 28, NZ = 56, Radius = 4;
using Plane = float[NY][NZ];
static Plane front[NX], back[NX];
/// (velocity * dt / dx) squared.
static Plane courant2[NX];

/// The sum of the six cells at distance `r`.
static float ring(const Plane *u, int i, int j, int k, int r) {
  return u[i - r][j][k] + u[i + r][j][k] + u[i][j - r][k] + u[i][j + r][k] +
         u[i][j][k - r] + u[i][j][k + r];
}

int main(int argc, char **argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 12;

  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(-1, 1);
  constexpr float dt = 0.001f, dx = 10;
  for (int i = 0; i < NX; ++i)
    for (int j = 0; j < NY; ++j)
      for (int k = 0; k < NZ; ++k) {
        float velocity = (k < NZ / 2 ? 2000 : 3500) + 200 * noise(random);
        courant2[i][j][k] = (velocity * dt / dx) * (velocity * dt / dx);
        float r = std::hypot(i - NX / 2.0f, j - NY / 2.0f, k - NZ / 2.0f);
        front[i][j][k] = std::exp(-r * r / 8) + 0.01f * noise(random);
        back[i][j][k] = front[i][j][k];
      }

  constexpr float c0 = -205.0f / 72, c1 = 8.0f / 5, c2 = -1.0f / 5,
                  c3 = 8.0f / 315, c4 = -1.0f / 560;
  // Each step overwrites the older of the two levels.
  Plane *u = front, *older = back;
#pragma wafer stencil name(seismic)
  for (int t = 0; t < steps; ++t) {
    for (int i = Radius; i < NX - Radius; ++i)
      for (int j = Radius; j < NY - Radius; ++j)
        for (int k = Radius; k < NZ - Radius; ++k) {
          float laplacian = 3 * c0 * u[i][j][k] + c1 * ring(u, i, j, k, 1) +
                            c2 * ring(u, i, j, k, 2) +
                            c3 * ring(u, i, j, k, 3) + c4 * ring(u, i, j, k, 4);
          older[i][j][k] =
              2 * u[i][j][k] - older[i][j][k] + courant2[i][j][k] * laplacian;
        }
    std::swap(u, older);
  }

  std::printf("after %d steps: %.4f in the slow layer, %.4f in the fast one\n",
              steps, u[NX / 2][NY / 2][NZ / 2 - 6],
              u[NX / 2][NY / 2][NZ / 2 + 6]);
}
