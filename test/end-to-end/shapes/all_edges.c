// One loop visits the rows and the columns of the boundary, which meet at the
// corners.

// RUN: %{compare} --run 0 --run 1 --run 2

#include "case.h"
enum { N = 11, M = 6 };
static float u[N][N], v[N][N], top[N], left[N], cube[M][M][M];

int main(int argc, char **argv) {
  fill(u, (size_t)N * N, 1);
  fill(top, N, 2);
  fill(left, N, 3);
  fill(cube, (size_t)M * M * M, 4);
  int form = arg(argc, argv, 1);
  if (form == 0) {
#pragma wafer stencil
    for (int t = 0; t < 2; ++t) {
      for (int i = 0; i < N; ++i) {
        u[0][i] = u[1][i] + top[i];
        u[N - 1][i] = -u[N - 2][i];
        u[i][0] = u[i][1] * left[i];
        u[i][N - 1] = u[i][N - 2] + (float)i;
      }
      for (int y = 1; y < N - 1; ++y)
        for (int x = 1; x < N - 1; ++x)
          v[y][x] = 0.5f * (u[y - 1][x] + u[y][x + 1]);
    }
  } else if (form == 1) {
#pragma wafer stencil
    for (int i = N - 2; i >= 0; --i) {
      v[i][0] = u[i][0] = u[i][N - 2];
      v[0][i] = u[0][i] = u[N - 2][i];
    }
  } else {
#pragma wafer stencil
    for (int i = 1; i < M - 1; ++i)
      for (int j = 1; j < M - 1; ++j) {
        cube[0][i][j] = cube[1][i][j];
        cube[i][0][j] = cube[i][1][j];
        cube[i][j][M - 1] = cube[i][j][M - 2];
      }
  }
  dump("u", u, (size_t)N * N);
  dump("v", v, (size_t)N * N);
  dump("cube", cube, (size_t)M * M * M);
  return 0;
}
