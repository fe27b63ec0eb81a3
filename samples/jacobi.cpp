// Jacobi relaxation of Laplace's equation, with the 7-point stencil.
// Usage: jacobi [STEPS]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>

constexpr int NX = 32, NY = 32, NZ = 64;
static float front[NX][NY][NZ], back[NX][NY][NZ];

int main(int argc, char **argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 20;

  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(0, 1);
  for (int i = 0; i < NX; ++i)
    for (int j = 0; j < NY; ++j)
      for (int k = 0; k < NZ; ++k)
        front[i][j][k] = back[i][j][k] = noise(random);

  auto *u = front, *next = back;
#pragma wafer stencil name(jacobi)
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 1; j < NY - 1; ++j)
        for (int k = 1; k < NZ - 1; ++k)
          next[i][j][k] =
              (1.0f / 7) *
              (u[i][j][k] + u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
               u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]);
    std::swap(u, next);
  }

  float change = 0;
  for (int i = 0; i < NX; ++i)
    for (int j = 0; j < NY; ++j)
      for (int k = 0; k < NZ; ++k)
        change = std::fmax(change, std::fabs(u[i][j][k] - next[i][j][k]));
  std::printf("after %d steps: centre %.4f, last change %.4f\n", steps,
              u[NX / 2][NY / 2][NZ / 2], change);
}
