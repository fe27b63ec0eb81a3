// A sound pulse in a closed room: the wave equation, fourth order in space,
// with three time levels in rotation.
// Usage: acoustic [STEPS]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

constexpr int NX = 32, NY = 28, NZ = 48;
static float pressure[3][NX][NY][NZ];

int main(int argc, char **argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 16;
  auto *before = pressure[0], *now = pressure[1], *after = pressure[2];

  std::mt19937 random(1);
  std::uniform_real_distribution<float> hiss(-0.01f, 0.01f);
  for (int i = 2; i < NX - 2; ++i)
    for (int j = 2; j < NY - 2; ++j)
      for (int k = 2; k < NZ - 2; ++k) {
        float r = std::hypot(i - NX / 2.0f, j - NY / 2.0f, k - NZ / 2.0f);
        before[i][j][k] = now[i][j][k] = std::exp(-r * r / 8) + hiss(random);
      }

  // The second derivative's weights, and the squared Courant number.
  constexpr float c0 = -5.0f / 2, c1 = 4.0f / 3, c2 = -1.0f / 12;
  constexpr float courant2 = 0.16f;
#pragma wafer stencil name(acoustic)
  for (int t = 0; t < steps; ++t) {
    for (int i = 2; i < NX - 2; ++i)
      for (int j = 2; j < NY - 2; ++j)
        for (int k = 2; k < NZ - 2; ++k) {
          float near = now[i - 1][j][k] + now[i + 1][j][k] + now[i][j - 1][k] +
                       now[i][j + 1][k] + now[i][j][k - 1] + now[i][j][k + 1];
          float far = now[i - 2][j][k] + now[i + 2][j][k] + now[i][j - 2][k] +
                      now[i][j + 2][k] + now[i][j][k - 2] + now[i][j][k + 2];
          float laplacian = 3 * c0 * now[i][j][k] + c1 * near + c2 * far;
          after[i][j][k] =
              2 * now[i][j][k] - before[i][j][k] + courant2 * laplacian;
        }
    auto *oldest = before;
    before = now;
    now = after;
    after = oldest;
  }

  std::printf(
      "after %d steps: pressure %.4f at the source, %.4f 8 cells away\n", steps,
      now[NX / 2][NY / 2][NZ / 2], now[NX / 2 + 8][NY / 2][NZ / 2]);
}
