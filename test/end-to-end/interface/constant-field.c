// In 10 steps, 10 columns of u and 1 of the constant k reach a PE: 11 x 30
// wavelets. Without the optimisation k comes at every step.
// RUN: wafercc %s -o %t && rm -f %t.stats
// RUN: env WAFER_VERIFY=1 WAFER_STATS=%t.stats %t
// RUN: wafercc %s -DUNTIL_SETTLED -o %t
// RUN: env WAFER_VERIFY=1 WAFER_STATS=%t.stats %t
// RUN: wafercc %s --wafer-disable=hoist-exchange -o %t
// RUN: env WAFER_VERIFY=1 WAFER_STATS=%t.stats %t
// RUN: FileCheck %s --input-file=%t.stats

// CHECK-COUNT-2: "wavelets":330}
// CHECK: "wavelets":600}

static float a[4][3][30], b[4][3][30], k[4][3][30];

int main(void) {
  for (int c = 0; c < 360; ++c) {
    a[c / 90][c / 30 % 3][c % 30] = (float)(c % 7);
    k[c / 90][c / 30 % 3][c % 30] = 0.125f * (float)(c % 11);
  }
  float (*u)[3][30] = a, (*v)[3][30] = b;
  int left = 1023;
#ifdef UNTIL_SETTLED
#pragma wafer stencil block(1, 1)
  while (left > 0) {
#else
#pragma wafer stencil block(1, 1)
  for (int t = 0; t < 10; ++t) {
#endif
    for (int x = 1; x < 4; ++x)
      for (int y = 0; y < 3; ++y)
        for (int z = 0; z < 30; ++z)
          v[x][y][z] = u[x][y][z] + k[x - 1][y][z] * u[x - 1][y][z];
    float (*old)[3][30] = u;
    u = v;
    v = old;
    left /= 2;
  }
}
