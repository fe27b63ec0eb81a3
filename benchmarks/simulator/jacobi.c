// Jacobi's seven-point stencil on X by Y columns of Z cells, one to a PE. It
// writes the last field's bytes to the standard output. With DIVIDE, each cell
// also takes a division, which a PE does in a scalar loop.

#include <stdio.h>

#ifndef X
#define X 32
#define Y 32
#define Z 900
#define STEPS 20
#endif

static float front[X][Y][Z], back[X][Y][Z];

int main(void) {
  unsigned state = 1;
  for (int i = 0; i < X; ++i)
    for (int j = 0; j < Y; ++j)
      for (int k = 0; k < Z; ++k) {
        state = state * 1664525 + 1013904223;
        front[i][j][k] = back[i][j][k] = (float)(state >> 8) / (1 << 24);
      }

  float (*u)[Y][Z] = front, (*v)[Y][Z] = back;
#pragma wafer stencil name(jacobi) block(1, 1) fabric(X, Y)
  for (int t = 0; t < STEPS; ++t) {
    for (int i = 1; i < X - 1; ++i)
      for (int j = 1; j < Y - 1; ++j)
        for (int k = 1; k < Z - 1; ++k) {
          float sum = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                      u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1];
#ifdef DIVIDE
          v[i][j][k] = sum / (5.5f + u[i][j][k]);
#else
          v[i][j][k] = (sum + u[i][j][k]) * (1.0f / 7);
#endif
        }
    float (*old)[Y][Z] = u;
    u = v;
    v = old;
  }
  return fwrite(u, sizeof front, 1, stdout) != 1;
}
