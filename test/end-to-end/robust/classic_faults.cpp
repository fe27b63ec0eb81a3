// The smallest stencil for each kind of fault that compilers of stencils for
// wafers are known to have had. All run with one column on a PE, on a grid
// whose three extents differ. shapes/long_run.cpp has the step counter of 16
// bits.

// RUN: %{compare} --launches 20 --env WAFER_BLOCK=1x1 --env WAFER_FABRIC=9x9
// RUN: %{compare} --launches 20 --env WAFER_BLOCK=1x1 --env WAFER_FABRIC=9x9 \
// RUN:   --flags='-fplugin-arg-wafer-exchange=buffered -fplugin-arg-wafer-arch=wse2'

#include "case.h"
#include <utility>

constexpr int X = 8, Y = 9, Z = 7;
using Grid = float[X][Y][Z];
static Grid grids[4];
static Grid &a = grids[0], &b = grids[1], &c = grids[2], &d = grids[3];

#define SWEEP(MARGIN)                                                          \
  for (int i = (MARGIN); i < X - (MARGIN); ++i)                                \
    for (int j = (MARGIN); j < Y - (MARGIN); ++j)                              \
      for (int k = (MARGIN); k < Z - (MARGIN); ++k)
#define AT(GRID) GRID[i][j][k]
#define STAR(GRID, R)                                                          \
  (GRID[i - (R)][j][k] + GRID[i + (R)][j][k] + GRID[i][j - (R)][k] +           \
   GRID[i][j + (R)][k])

static void accumulatorIsCleared() {
#pragma wafer stencil
  for (int t = 0; t < 4; ++t) {
    SWEEP(1) AT(b) = 0.25f * STAR(a, 1);
    SWEEP(1) AT(a) = AT(b);
  }
}

static void floatLiterals() {
#pragma wafer stencil
  SWEEP(1) {
    AT(b) = 0.0f * a[i - 1][j][k] + a[i + 1][j][k];
    AT(c) = -0.0f * a[i][j - 1][k] + 1e20f * a[i][j + 1][k];
    AT(d) = 1e-40f;
  }
  printf("%.3f\n", d[1][1][1] * 1e20f * 1e20f);
}

static void boundaryRingIsThere() {
#pragma wafer stencil
  SWEEP(2) AT(b) = STAR(a, 1) + 0.5f * STAR(a, 2);
}

static void boundaryIsUnchanged() {
#pragma wafer stencil
  SWEEP(3) AT(b) = STAR(a, 1) + 0.5f * STAR(a, 2) + 0.25f * STAR(a, 3);
}

static void threeExchangesInARow() {
#pragma wafer stencil
  for (int t = 0; t < 2; ++t) {
    SWEEP(1) AT(b) = 0.2f * STAR(a, 1);
    SWEEP(1) AT(c) = 0.3f * STAR(b, 1);
    SWEEP(1) AT(a) = 0.4f * STAR(c, 1);
  }
}

static void twoFieldsAreExchanged() {
#pragma wafer stencil
  {
    SWEEP(1) AT(c) = a[i - 1][j][k] + 2 * b[i + 1][j][k];
    SWEEP(1) AT(d) = a[i - 1][j][k] + 2 * b[i - 1][j][k];
  }
}

static void equalFootprints() {
#pragma wafer stencil
  SWEEP(1) {
    AT(c) = STAR(a, 1) - 3 * STAR(b, 1);
    AT(d) = STAR(a, 1) * STAR(b, 1);
  }
}

static void constantIsUsedInEveryTask() {
  const float w = 0.3f;
#pragma wafer stencil
  {
    SWEEP(0) AT(a) *= w;
    for (int t = 0; t < 2; ++t) {
      SWEEP(1) AT(b) = w * STAR(a, 1);
      SWEEP(1) AT(a) = w * STAR(b, 1);
    }
    SWEEP(0) AT(c) = AT(a) + w;
  }
}

static void copyOutlivesItsOriginal() {
#pragma wafer stencil
  {
    SWEEP(0) AT(b) = AT(a);
    SWEEP(1) AT(a) = b[i - 1][j][k] + b[i + 1][j][k] + b[i][j][k - 1];
  }
}

static void axesKeepTheirOwnBounds() {
#pragma wafer stencil
  SWEEP(1) {
    AT(b) = a[i - 1][j][k] + 2 * a[i + 1][j][k] + 3 * a[i][j - 1][k] +
            5 * a[i][j + 1][k] + 7 * a[i][j][k - 1] + 11 * a[i][j][k + 1];
  }
}

static void boundsOfTwoReadersAreUnited() {
#pragma wafer stencil
  {
    SWEEP(0) AT(b) = 2 * AT(a);
    SWEEP(2) AT(c) = b[i - 2][j][k];
    SWEEP(1) AT(d) = b[i + 1][j][k];
  }
}

static void fieldsOfDifferentRank() {
  static float w[Z], m[X][Y];
  fill(w, Z, 7);
  fill(m, size_t{X} * Y, 8);
#pragma wafer stencil
  SWEEP(1) AT(b) = w[k] * a[i - 1][j][k] + m[i][j];
}

static void centreKeepsItsOffset() {
#pragma wafer stencil
  SWEEP(1) AT(b) = a[i + 1][j][k] + a[i][j][k - 1] + a[i][j][k + 1] + AT(c);
}

static void sharedValueLivesToItsSecondUse() {
#pragma wafer stencil
  SWEEP(1) {
    float s = STAR(a, 1), t = STAR(b, 1);
    AT(c) = s - 0.3f * t;
    AT(d) = t - 0.3f * s;
  }
}

static void haloIsOneSided() {
#pragma wafer stencil
  SWEEP(2) AT(b) = STAR(a, 1) + AT(a) + a[i][j][k - 2];
}

static void productStartsFromOne() {
#pragma wafer stencil
  SWEEP(1) {
    AT(b) = a[i - 1][j][k] * a[i + 1][j][k] * a[i][j - 1][k] * a[i][j + 1][k];
  }
}

static void valuesLiveAcrossAWait() {
  auto *u = a, *v = b, *nextU = c, *nextV = d;
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    SWEEP(1) AT(nextU) = 0.2f * STAR(u, 1) + 0.1f * AT(v);
    SWEEP(1) AT(nextV) = 0.2f * STAR(v, 1) - 0.1f * AT(u);
    std::swap(u, nextU);
    std::swap(v, nextV);
  }
}

// Too long for a PE to buffer whole, so it goes in chunks.
template <int Height>
static void chunksCoverTheColumn() {
  static float in[3][4][Height], out[3][4][Height];
  fill(in, size_t{12} * Height, 9);
#pragma wafer stencil
  for (int i = 1; i < 2; ++i)
    for (int j = 1; j < 3; ++j)
      for (int k = 1; k < Height - 1; ++k)
        AT(out) = STAR(in, 1) + in[i][j][k - 1] + in[i][j][k + 1];
  dump("tall", out[1], size_t{4} * Height);
}

int main() {
  for (auto test :
       {accumulatorIsCleared, floatLiterals, boundaryRingIsThere,
        boundaryIsUnchanged, threeExchangesInARow, twoFieldsAreExchanged,
        equalFootprints, constantIsUsedInEveryTask, copyOutlivesItsOriginal,
        axesKeepTheirOwnBounds, boundsOfTwoReadersAreUnited,
        fieldsOfDifferentRank, centreKeepsItsOffset,
        sharedValueLivesToItsSecondUse, haloIsOneSided, productStartsFromOne,
        valuesLiveAcrossAWait, chunksCoverTheColumn<3600>,
        chunksCoverTheColumn<3607>}) {
    fill(grids, sizeof grids / sizeof(float), 1);
    test();
    dump("grids", grids, sizeof grids / sizeof(float));
  }
}
