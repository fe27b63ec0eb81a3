// A tiled kernel's folder, with each back end and on its own.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: wafercc -Rpass=wafer --wafer-fabric=2x2 --wafer-block=12x12 %s -o tiled 2>&1 | FileCheck %s --check-prefix=REMARK
// REMARK: remark: the grid of 'spread' does not fit the fabric, so it streams through in {{[0-9]+}} tiles of 2{{[0-4]}} x 2{{[0-4]}} cells, {{[2-9]}} steps a visit; their overlap adds {{[0-9]+}}% to the work
// REMARK: remark: 'spread' runs on 2 x 2 PEs

// RUN: env WAFER_BACKEND=host ./tiled > expected
// RUN: env WAFER_EMIT=out WAFER_VERIFY=1 ./tiled | diff expected -
// RUN: env WAFER_STATS=stats ./tiled | diff expected -
// RUN: FileCheck %s --check-prefix=STATS < stats
// STATS-COUNT-12: "kernel":"spread","backend":"sim",{{.*}}"pes":4,
// RUN: env WAFER_BACKEND=sdk ./tiled | diff expected -

// RUN: wafer-opt out/spread/tiles.mlir | FileCheck %s --check-prefix=LOOP
// LOOP: csl_stencil.tiled_loop
// RUN: bash out/spread/commands.sh | FileCheck %s --check-prefix=ALONE
// ALONE: check: passed

// The folder brings its own tiling, and no margin of it is spare.
// RUN: env WAFER_KERNEL_DIR=out ./tiled | diff expected -
// RUN: cp -r out short && %{python} %S/Inputs/shift_margin.py short/spread/manifest.json
// RUN: not env WAFER_KERNEL_DIR=short WAFER_VERIFY=1 ./tiled 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: WAFER_VERIFY: {{.*}} on the wafer, but

// RUN: sed -i 's/"below": .*/"below": 99,/' out/spread/manifest.json
// RUN: not env WAFER_KERNEL_DIR=out ./tiled 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: the manifest's tiling has tiles that do not cover their axis

#include <stdio.h>
enum { H = 50, W = 41 };
static int a[H][W], b[H][W], trace[11];

int main(void) {
  for (int y = 0; y < H; ++y)
    for (int x = 0; x < W; ++x)
      a[y][x] = (x * 7 + y * y) % 13;
  int (*u)[W] = a, (*v)[W] = b;
#pragma wafer stencil name(spread)
  for (int t = 0; t < 11; ++t) {
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x)
        v[y][x] =
            (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] + x) & 255;
    trace[t] = v[30][17];
    int (*old)[W] = u;
    u = v;
    v = old;
  }
  for (int y = 0; y < H; ++y)
    for (int x = 0; x < W; ++x)
      printf("%d %d %d\n", a[y][x], b[y][x], trace[x % 11]);
}
