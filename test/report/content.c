// RUN: rm -f %t.html && wafercc -w -fsyntax-only --wafer-report=%t.html %s
// RUN: %{python} %S/Inputs/prose.py %t.html | FileCheck %s

float (*u)[16][200], (*v)[16][200], plane[400][400], next[400][400];

// A column has 198 cells. Each takes a product and five additions, of which one
// goes with the product and the others take half a cycle. Four columns arrive.
// CHECK:       star {{.*}}content.c:[[#@LINE+12]]
// CHECK:       cells 16 × 16 × 200 PEs of a WSE-3 16 × 16 cycles a step, estimated [[STEP:[0-9,]+]]
// CHECK:       u on line [[#@LINE+15]]: 6 cells
// CHECK:       It uses 256 of {{.*}} Each PE holds 1 × 1 × 200 cells
// CHECK:       One step [[STEP]] Arithmetic limit 594 Link limit 792
// CHECK-SAME:  arithmetic {{[1-9][0-9,]*}} messages{{[^0-9]*[1-9]}}
// CHECK:       u {{8[0-9][0-9]}} 1.{{[67]}}% v {{.*}} code estimated {{.*}} free
// CHECK-NOT:   scalar loop
// CHECK:       Keep runs long
// CHECK:       tasks
// CHECK:       pe.csl
void star(int steps) {
#pragma wafer stencil name(star) block(1, 1)
  for (int t = 0; t < steps; ++t) {
    for (int x = 1; x < 15; ++x)
      for (int y = 1; y < 15; ++y)
        for (int z = 1; z < 199; ++z)
          v[x][y][z] =
              0.125f * (u[x - 1][y][z] + u[x + 1][y][z] + u[x][y - 1][z] +
                        u[x][y + 1][z] + u[x][y][z - 1] + u[x][y][z + 1]);
    float (*old)[16][200] = u;
    u = v;
    v = old;
  }
}

// CHECK-LABEL: tiled {{.*}}content.c
// CHECK:       cells, in {{[0-9]+}} tiles 400 × 400
// CHECK:       The grid streams through in
// CHECK:       Allow more PEs Without fabric , on a whole wafer, it is planned on {{.*}} with no tiles
// CHECK-SAME:  Avoid the scalar loop on line [[#@LINE+6]] {{.*}} no vector instruction for division
// CHECK-SAME:  Make the grid fit
void tiled(void) {
#pragma wafer stencil name(tiled) fabric(2, 2)
  for (int y = 1; y < 400; ++y)
    for (int x = 0; x < 400; ++x)
      next[y][x] = plane[y - 1][x] / plane[y][x];
}

// CHECK-LABEL: summed {{.*}}content.c
// CHECK:       No sweep reads a neighbour.
// CHECK:       reductions {{[1-9]}}
// CHECK:       Annotate the loop around this one
float summed(void) {
  float total = 0;
#pragma wafer stencil name(summed)
  for (int y = 0; y < 40; ++y)
    for (int x = 0; x < 40; ++x)
      total += plane[y][x];
  return total;
}

// CHECK-LABEL: driven {{.*}}content.c
// CHECK:       Make a table for line [[#@LINE+7]]
// CHECK-NOT:   Make a table
void driven(int steps, float scale) {
#pragma wafer stencil name(driven)
  for (int t = 0; t < steps; ++t) {
    for (int x = 0; x < 40; ++x)
      plane[0][x] *= __builtin_cosf(scale);
    plane[0][3] += __builtin_sinf((float)t);
  }
}

// CHECK-LABEL: unsized {{.*}}content.c
// CHECK-SAME:  The plan depends on n , {{.*}} add sizes(n = 64) to the pragma
void unsized(int n, float *a, const float *b) {
#pragma wafer stencil name(unsized)
  for (int i = 1; i < n; ++i)
    a[i] = b[i - 1];
}
