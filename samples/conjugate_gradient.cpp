// Conjugate gradients for Poisson's equation in 3D, without a matrix. The sums
// over the grid and the test for convergence run on the wafer too.

#include <cmath>
#include <cstdio>
#include <random>

constexpr int N = 16;
static float b[N][N][N], x[N][N][N];
// The residual, the search direction, and the operator applied to it.
static float r[N][N][N], p[N][N][N], q[N][N][N];

static float poisson(const float (*u)[N][N], int i, int j, int k) {
  return 6 * u[i][j][k] - u[i - 1][j][k] - u[i + 1][j][k] - u[i][j - 1][k] -
         u[i][j + 1][k] - u[i][j][k - 1] - u[i][j][k + 1];
}

int main() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(0, 1);
  float rr = 0;
  for (int i = 1; i < N - 1; ++i)
    for (int j = 1; j < N - 1; ++j)
      for (int k = 1; k < N - 1; ++k) {
        p[i][j][k] = r[i][j][k] = b[i][j][k] = noise(random);
        rr += r[i][j][k] * r[i][j][k];
      }

  const float enough = 1e-6f * rr;
  int iterations = 0;
#pragma wafer stencil name(conjugate_gradient)
  while (rr > enough && iterations < 200) {
    float pq = 0;
    for (int i = 1; i < N - 1; ++i)
      for (int j = 1; j < N - 1; ++j)
        for (int k = 1; k < N - 1; ++k) {
          q[i][j][k] = poisson(p, i, j, k);
          pq += p[i][j][k] * q[i][j][k];
        }
    float alpha = rr / pq, nextRr = 0;
    for (int i = 1; i < N - 1; ++i)
      for (int j = 1; j < N - 1; ++j)
        for (int k = 1; k < N - 1; ++k) {
          x[i][j][k] += alpha * p[i][j][k];
          r[i][j][k] -= alpha * q[i][j][k];
          nextRr += r[i][j][k] * r[i][j][k];
        }
    float beta = nextRr / rr;
    for (int i = 1; i < N - 1; ++i)
      for (int j = 1; j < N - 1; ++j)
        for (int k = 1; k < N - 1; ++k)
          p[i][j][k] = r[i][j][k] + beta * p[i][j][k];
    rr = nextRr;
    ++iterations;
  }

  float worst = 0;
  for (int i = 1; i < N - 1; ++i)
    for (int j = 1; j < N - 1; ++j)
      for (int k = 1; k < N - 1; ++k)
        worst = std::fmax(worst, std::fabs(b[i][j][k] - poisson(x, i, j, k)));
  std::printf("after %d iterations: centre %.3f, largest residual %.3f\n",
              iterations, x[N / 2][N / 2][N / 2], worst);
}
