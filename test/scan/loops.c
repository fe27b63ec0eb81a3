// RUN: wafer-scan %s -- -Werror -Wfatal-errors | FileCheck %s --implicit-check-not=loops.c
// RUN: wafer-scan --all %s -- | FileCheck %s --check-prefix=ALL

#include <stdio.h>

enum { N = 24 };
float a[N][N], b[N][N], history[N];
void save(float *);

// ALL: loops.c:[[#@LINE+3]]:3: runs with #pragma wafer stencil
// ALL-NEXT: footprint: 2D; no neighbours
void clear(void) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      a[i][j] = 0;
}

// Its caller takes it along, so it needs no pragma of its own.
static void sweep(float (*to)[N], float (*from)[N]) {
  for (int i = 1; i < N - 1; ++i)
    for (int j = 1; j < N - 1; ++j)
      to[i][j] = from[i - 1][j] + from[i + 1][j] + from[i][j - 1] +
                 from[i][j + 1] + from[i][j];
}

// CHECK: loops.c:[[#@LINE+3]]:3: runs with #pragma wafer stencil{{$}}
// CHECK-NEXT: footprint: 2D; 5-point star (3 x 3) of a, b
void steps(int count) {
  for (int t = 0; t < count; ++t) {
    sweep(b, a);
    sweep(a, b);
    if (t % 10 == 0)
      printf("%g\n", a[2][2]);
  }
}

// CHECK: loops.c:[[#@LINE+4]]:3: runs with #pragma wafer stencil precision(f32)
// CHECK-NEXT: footprint: 2D; 9-point box (3 x 3) of in
// CHECK-NEXT: sizes, known at the launch: m, n
void blur(double *out, const double *in, int n, int m) {
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < m - 1; ++j) {
      double sum = 0;
      for (int y = -1; y <= 1; ++y)
        for (int x = -1; x <= 1; ++x)
          sum += in[(i + y) * m + j + x];
      out[i * m + j] = sum;
    }
}

// The far edge is not part of a periodic footprint.
// CHECK: loops.c:[[#@LINE+3]]:3: runs with
// CHECK-NEXT: footprint: 2D; 2-point {{.*}} (2 x 3) of a
void periodic(void) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      b[i][j] = a[i][(j + 2) % N] - a[(i + N - 1) % N][j];
}

// One obstacle, which is not the doubles, for the whole nest.
// CHECK: loops.c:[[#@LINE+3]]:3: near miss
// CHECK-NEXT: loops.c:[[#@LINE+5]]:{{.*}} in place
void seidel(double u[N][N]) {
  for (int t = 0; t < 5; ++t)
    for (int i = 1; i < N - 1; ++i)
      for (int j = 1; j < N - 1; ++j)
        u[i][j] = (u[i - 1][j] + u[i][j - 1]) / 2;
}

// The loop that only repeats a solver is passed over for the solver.
// CHECK: loops.c:[[#@LINE+5]]:5: runs with
// CHECK-NEXT: footprint: 1D; 2-point star (3) of
void trials(float *u, float *v) {
  for (int trial = 0; trial < 3; ++trial) {
    save(u);
    for (int t = 0; t < 9; ++t) {
      for (int i = 1; i < N - 1; ++i)
        v[i] = u[i - 1] + u[i + 1];
      float *old = u;
      u = v;
      v = old;
    }
  }
}

// CHECK: loops.c:[[#@LINE+4]]:3: annotated already
// CHECK-NEXT: footprint: 1D
void done(float *out) {
#pragma wafer stencil
  for (int i = 1; i < N; ++i)
    out[i] = history[i] - history[i - 1];
}

// Sizes that must be small, and one that is an index.
// CHECK: loops.c:[[#@LINE+4]]:3: runs with
// CHECK-NEXT: footprint: 2D; 2-point star (1 x 3)
void small(int n, int which) {
  static float u[2][N][N];
  for (int i = 0; i < n; ++i)
    for (int j = 1; j < n - 1; ++j)
      b[i][j] = u[which][i][j - 1] + u[which][i][j + 1];
}

// CHECK: loops.c:[[#@LINE+3]]:3: runs with
// CHECK-NEXT: footprint: 1D; one shift of each array
void stream(float *u, float *v) {
  for (int t = 0; t < 9; ++t) {
    for (int i = 0; i < N; ++i)
      v[(i + 1) % N] = u[i];
    for (int i = 0; i < N; ++i)
      u[i] = v[i] / 2;
  }
}

// ALL: loops.c:[[#@LINE+2]]:3: refused
void show(void) {
  for (int i = 0; i < N; ++i)
    printf("%g\n", history[i]);
}

// CHECK: 6 loops would run on the wafer, 1 near miss, 1 annotated already; --all lists 2 more
