// Two inputs read at one-sided offsets, two outputs, and products of fields.

// RUN: %{compare}

#include "case.h"
constexpr int NX = 8, NY = 7, NZ = 10;
using Field = float[NX][NY][NZ];
static Field u, v, metric, scale, ub, vb;

int main() {
  Field *all[] = {&u, &v, &metric, &scale, &ub, &vb};
  for (unsigned f = 0; f < 6; ++f)
    fill(*all[f], NX * NY * NZ, f);
#pragma wafer stencil
  for (int i = 1; i < NX; ++i)
    for (int j = 1; j < NY; ++j)
      for (int k = 0; k < NZ; ++k) {
        float us = u[i][j - 1][k] + u[i][j][k],
              vs = v[i - 1][j][k] + v[i][j][k];
        ub[i][j][k] = 0.5f * (us - vs * metric[i][j][k]) * scale[i][j][k];
        vb[i][j][k] = 0.5f * (vs - us * metric[i][j][k]) * scale[i][j][k];
      }
  for (Field *f : all)
    dump("field", *f, NX * NY * NZ);
}
