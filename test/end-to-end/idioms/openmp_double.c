// Existing OpenMP code in double with rows behind pointers, stopped by break.
// Only the pragma is new.

// RUN: %{compare} --flags=-fopenmp --tolerance=1e-4

#include "case.h"
#include <math.h>

int main(void) {
  int n = 15, m = 18, iter;
  double **a = malloc(n * sizeof *a), **b = malloc(n * sizeof *b), err = 0;
  for (int i = 0; i < n; i++) {
    a[i] = malloc(m * sizeof **a);
    b[i] = calloc(m, sizeof **b);
    for (int j = 0; j < m; j++)
      a[i][j] = noise(i * m + j, 1);
  }
#pragma wafer stencil precision(f32)
  for (iter = 0; iter < 100; iter++) {
    err = 0.0;
#pragma omp parallel for reduction(max : err) collapse(2)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) {
        b[i][j] = 0.2 * (a[i][j] + a[i][j + 1] + a[i][j - 1] + a[i - 1][j] +
                         a[i + 1][j]);
        if (fabs(b[i][j] - a[i][j]) > err)
          err = fabs(b[i][j] - a[i][j]);
      }
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        a[i][j] = b[i][j];
    if (err < 0.03)
      break;
  }
  printf("iterations %d error %.9g\n", iter, err);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      printf("%.9g\n", a[i][j]);
    free(a[i]);
    free(b[i]);
  }
  free(a);
  free(b);
  return 0;
}
