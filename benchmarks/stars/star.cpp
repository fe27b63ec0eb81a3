// A 3D star of radius RADIUS and one weight, on 16 x 16 columns of HEIGHT cells.

#include <random>
#include <utility>

#ifndef RADIUS
#define RADIUS 1
#define HEIGHT 900
#endif

constexpr int N = 16, STEPS = 8;
static float front[N][N][HEIGHT], back[N][N][HEIGHT];

int main() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(0, 1);
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      for (int k = 0; k < HEIGHT; ++k)
        front[i][j][k] = back[i][j][k] = noise(random);

  auto *u = front, *next = back;
#pragma wafer stencil name(star) block(1, 1)
  for (int t = 0; t < STEPS; ++t) {
    for (int i = RADIUS; i < N - RADIUS; ++i)
      for (int j = RADIUS; j < N - RADIUS; ++j)
        for (int k = RADIUS; k < HEIGHT - RADIUS; ++k) {
          float sum = u[i][j][k];
          for (int r = 1; r <= RADIUS; ++r)
            sum += u[i - r][j][k] + u[i + r][j][k] + u[i][j - r][k] +
                   u[i][j + r][k] + u[i][j][k - r] + u[i][j][k + r];
          next[i][j][k] = sum * (1.0f / (6 * RADIUS + 1));
        }
    std::swap(u, next);
  }
}
