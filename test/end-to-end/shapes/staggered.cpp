// Three coupled fields of different sizes, each updated in place, with a source
// that depends on time.

// RUN: %{compare}

#include "case.h"
constexpr int NX = 21, NY = 26, STEPS = 6;
static float ez[NX][NY], hx[NX][NY - 1], hy[NX - 1][NY], pulse[STEPS];

int main() {
  fill(ez, NX * NY, 1);
  fill(hx, NX * (NY - 1), 2);
  fill(hy, (NX - 1) * NY, 3);
  fill(pulse, STEPS, 4);
#pragma wafer stencil
  for (int t = 0; t < STEPS; ++t) {
    for (int i = 0; i < NX; ++i)
      for (int j = 0; j < NY - 1; ++j)
        hx[i][j] -= 0.5f * (ez[i][j + 1] - ez[i][j]);
    for (int i = 0; i < NX - 1; ++i)
      for (int j = 0; j < NY; ++j)
        hy[i][j] += 0.5f * (ez[i + 1][j] - ez[i][j]);
    for (int i = 1; i < NX - 1; ++i)
      for (int j = 1; j < NY - 1; ++j)
        ez[i][j] += 0.5f * (hy[i][j] - hy[i - 1][j] - hx[i][j] + hx[i][j - 1]);
    for (int j = 0; j < NY; ++j)
      ez[0][j] = pulse[t];
  }
  dump("ez", ez, NX * NY);
  dump("hx", hx, NX * (NY - 1));
  dump("hy", hy, (NX - 1) * NY);
}
