// A kinetic-energy term of a weather model: one sweep, with two results.

#include "kernel.h"

int main(int argc, char **argv) {
  const struct Sizes n = sizesFrom(argc, argv);
  float (*u)[n.y][n.z] = newField(n), (*v)[n.y][n.z] = newField(n);
  float (*c)[n.y][n.z] = newField(n), (*r)[n.y][n.z] = newField(n);
  float (*p)[n.y][n.z] = newField(n), (*q)[n.y][n.z] = newField(n);
#pragma wafer stencil name(uvbke)
  for (int i = 1; i < n.x; ++i)
    for (int j = 1; j < n.y; ++j)
      for (int k = 0; k < n.z; ++k) {
        float su = u[i][j - 1][k] + u[i][j][k];
        float sv = v[i - 1][j][k] + v[i][j][k];
        p[i][j][k] = 112.5f * r[i][j][k] * (su - c[i][j][k] * sv);
        q[i][j][k] = 112.5f * r[i][j][k] * (sv - c[i][j][k] * su);
      }
}
