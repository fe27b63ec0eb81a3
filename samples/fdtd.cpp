// A radio pulse in a metal box: Maxwell's equations in 2D on Yee's staggered
// grid, with three fields of different sizes and a source that follows a table.

#include <cmath>
#include <cstdio>
#include <random>

constexpr int NX = 64, NY = 48, Steps = 40;
static float ez[NX][NY], hx[NX][NY - 1], hy[NX - 1][NY];
static float pulse[Steps];

int main() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(-0.01f, 0.01f);
  for (int i = 1; i < NX - 1; ++i)
    for (int j = 1; j < NY - 1; ++j)
      ez[i][j] = noise(random);
  for (int t = 0; t < Steps; ++t)
    pulse[t] = std::exp(-(t - 15) * (t - 15) / 25.0f);

  constexpr float courant = 0.5f;
#pragma wafer stencil name(fdtd)
  for (int t = 0; t < Steps; ++t) {
    for (int i = 0; i < NX; ++i)
      for (int j = 0; j < NY - 1; ++j)
        hx[i][j] -= courant * (ez[i][j + 1] - ez[i][j]);
    for (int i = 0; i < NX - 1; ++i)
      for (int j = 0; j < NY; ++j)
        hy[i][j] += courant * (ez[i + 1][j] - ez[i][j]);
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 1; j < NY - 1; ++j)
        ez[i][j] +=
            courant * (hy[i][j] - hy[i - 1][j] - hx[i][j] + hx[i][j - 1]);
    ez[NX / 2][NY / 2] += pulse[t];
  }

  std::printf("after %d steps: Ez %.4f at the antenna, %.4f 12 cells away\n",
              Steps, ez[NX / 2][NY / 2], ez[NX / 2 + 12][NY / 2]);
}
