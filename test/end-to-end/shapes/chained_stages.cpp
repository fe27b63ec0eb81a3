// A block of three sweeps, each reading the last at an offset. The intermediate fields are seen afterwards.

// RUN: %{compare}

#include "case.h"
constexpr int NX = 12, NY = 11, NZ = 6;
static float in[NX][NY][NZ], lap[NX][NY][NZ], flux[NX][NY][NZ], out[NX][NY][NZ];

int main() {
  fill(in, NX * NY * NZ, 1);
#pragma wafer stencil
  {
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 1; j < NY - 1; ++j)
        for (int k = 0; k < NZ; ++k)
          lap[i][j][k] = 4 * in[i][j][k] - in[i - 1][j][k] - in[i + 1][j][k] -
                         in[i][j - 1][k] - in[i][j + 1][k];
    for (int i = 1; i < NX - 2; ++i)
      for (int j = 2; j < NY - 2; ++j)
        for (int k = 0; k < NZ; ++k) {
          float f = lap[i + 1][j][k] - lap[i][j][k];
          flux[i][j][k] = f * (in[i + 1][j][k] - in[i][j][k]) > 0.25f ? 0 : f;
        }
    for (int i = 2; i < NX - 2; ++i)
      for (int j = 2; j < NY - 2; ++j)
        for (int k = 0; k < NZ; ++k)
          out[i][j][k] =
              in[i][j][k] - 0.1f * (flux[i][j][k] - flux[i - 1][j][k]);
  }
  dump("lap", lap, NX * NY * NZ);
  dump("flux", flux, NX * NY * NZ);
  dump("out", out, NX * NY * NZ);
}
