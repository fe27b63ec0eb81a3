// Receivers cost no message until the end, and leave the rest of their table
// alone, on every shape of the tree that gathers them. A maximum beside them
// skips NaNs.

// RUN: wafercc %s -o %t -lm
// RUN: wafercc %s --wafer-arch=wse2 --wafer-sdk=1.4 -o %t.old -lm
// RUN: wafercc %s --wafer-disable=defer-receivers -o %t.eager -lm
// RUN: env WAFER_BACKEND=host %t > %t.host
// DEFINE: %{run} = env WAFER_STRICT=1 WAFER_SHUFFLE=3
// RUN: %{run} WAFER_BLOCK=1x1 %t | diff %t.host -
// RUN: %{run} WAFER_BLOCK=9x2 %t | diff %t.host -
// RUN: %{run} WAFER_BLOCK=2x9 %t | diff %t.host -
// RUN: %{run} WAFER_BLOCK=5x4 %t.old | diff %t.host -
// RUN: %{run} WAFER_BLOCK=9x9 %t | diff %t.host -
// RUN: %{run} WAFER_BLOCK=2x3 %t.eager | diff %t.host -

// RUN: rm -rf %t.out && env WAFER_BLOCK=1x1 WAFER_EMIT=%t.out %t
// RUN: FileCheck %s --input-file=%t.out/listen/pe.csl --implicit-check-not=sum_i32
// CHECK: reduce.clear_copies(
// CHECK: reduce.gather(

#include <math.h>
#include <stdio.h>

enum { X = 9, Y = 7, Steps = 5 };
static float u[X][Y], v[X][Y], holes[X][Y], heard[Steps][3];

int main(void) {
  for (int i = 0; i < X; ++i)
    for (int j = 0; j < Y; ++j) {
      u[i][j] = (float)((i * 7 + j * 3) % 11 - 5);
      holes[i][j] = (i + j) % 4 == 0 ? NAN : u[i][j];
    }
  for (int t = 0; t < Steps; ++t)
    heard[t][1] = -7;

  float most = -100;
#pragma wafer stencil name(listen)
  for (int t = 0; t < Steps; ++t) {
    for (int i = 1; i < X - 1; ++i)
      for (int j = 1; j < Y - 1; ++j)
        v[i][j] = u[i - 1][j] - u[i][j + 1];
    for (int i = 1; i < X - 1; ++i)
      for (int j = 1; j < Y - 1; ++j) {
        u[i][j] = v[i][j];
        most = fmaxf(most, holes[i][j] * v[i][j]);
      }
    heard[t][0] = u[7][5];
    heard[t][2] = u[1][2];
  }
  for (int t = 0; t < Steps; ++t)
    printf("%g %g %g\n", heard[t][0], heard[t][1], heard[t][2]);
  printf("%g\n", most);
}
