// What rules tiles out is a note beside the memory table.

// RUN: not wafercc -fsyntax-only --wafer-fabric=2x2 %s 2>&1 | FileCheck %s
// RUN: wafercc -DAT_LAUNCH %s -o %t && env WAFER_FABRIC=2x2 %t 2>&1 | FileCheck %s --check-prefix=LAUNCH

enum { N = 400 };
static float u[N][N], v[N][N], tall[2][2][N * N];

float reduction(void) {
  float total = 0;
  // CHECK: :[[#@LINE+3]]:1: error: the kernel needs {{[0-9]+}} bytes on a PE
  // CHECK: note: {{[0-9]+}} bytes: u
  // LAUNCH: warning: {{.*}} runs on the host: {{.*}} the kernel needs {{[0-9]+}} bytes
#pragma wafer stencil
  for (int y = 0; y < N; ++y)
    for (int x = 0; x < N; ++x)
      // CHECK: note: the grid cannot stream through the fabric in tiles, since this reduction needs every tile
      // LAUNCH: the grid cannot stream through the fabric in tiles, since this reduction needs every tile
      total += u[y][x];
  return total;
}

#ifndef AT_LAUNCH
void control(void) {
#pragma wafer stencil
  // CHECK: :[[#@LINE+1]]:{{.*}} in tiles, since this cell decides what the loop does, and only one tile holds it
  while (u[9][9] < 1)
    for (int y = 0; y < N; ++y)
      for (int x = 0; x < N; ++x)
        u[y][x] += v[y][x];
}

void recurrence(void) {
#pragma wafer stencil
  for (int y = 0; y < 2; ++y)
    for (int x = 0; x < 2; ++x)
      for (int z = 1; z < N * N; ++z)
        // CHECK: :[[#@LINE+1]]:{{.*}} in tiles, since this recurrence would run from one tile into the next
        tall[y][x][z] += 0.5f * tall[y][x][z - 1];
}

void periodic(void) {
#pragma wafer stencil
  for (int y = 0; y < N; ++y)
    for (int x = 0; x < N; ++x)
      // CHECK: :[[#@LINE+1]]:{{.*}} in tiles, since this reads {{399|400}} cells away, across the grid, as a periodic boundary does
      v[y][x] = u[(y + 1) % N][x] + u[y][(x + 1) % N];
}

void wide(void) {
  // CHECK: :[[#@LINE+1]]:{{.*}} in tiles, since one step would spoil all of any tile that fits
#pragma wafer stencil block(2, 2)
  for (int y = 2; y < N - 2; ++y)
    for (int x = 0; x < N; ++x)
      v[y][x] = u[y - 2][x] + u[y + 2][x];
}

void crowded(float *trace) {
#pragma wafer stencil
  for (int t = 0; t < 9; ++t) {
    for (int y = 0; y < N; ++y)
      for (int x = 0; x < N; ++x)
        u[y][x] += v[y][x];
    // CHECK: :[[#@LINE+1]]:{{.*}} in tiles, since this and another receiver may record in the same element
    trace[t] = u[1][1];
    trace[t + 1] = u[N - 1][N - 1];
  }
}

// Tiles cut only the axis that is not periodic.
// CHECK-NOT: error:
void channel(void) {
#pragma wafer stencil
  for (int y = 1; y < N; ++y)
    for (int x = 0; x < N; ++x)
      v[y][x] = u[y - 1][x] + u[y][(x + 1) % N];
}
#endif

int main(void) { return reduction() != 0; }
