// OpenMP constructs whose team the annotated statement does not start.

// RUN: %{verify-c} -fopenmp

float a[64], b[64];

void insideRegion(void) {
#pragma omp parallel
  {
#pragma wafer stencil
    for (int t = 0; t < 4; ++t) {
      // expected-error@+1 {{this shares its work among threads}}
#pragma omp for
      for (int i = 1; i < 63; ++i)
        a[i] += b[i - 1];
    }
  }
}

static void orphaned(void) {
  // expected-error@+1 {{this shares its work among threads}}
#pragma omp single
  for (int i = 1; i < 63; ++i)
    a[i] += b[i - 1];
}

void throughHelper(void) {
#pragma wafer stencil
  for (int t = 0; t < 4; ++t)
    orphaned();
}

void ownTeam(void) {
#pragma wafer stencil
#pragma omp parallel
  for (int t = 0; t < 4; ++t)
    orphaned();
}

void ownTarget(void) {
#pragma wafer stencil
#pragma omp target
#pragma omp loop
  for (int i = 1; i < 63; ++i)
    a[i] += b[i - 1];
}
