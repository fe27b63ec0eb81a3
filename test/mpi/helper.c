// A sweep in a helper that also calls MPI is not left on the host in silence.

// RUN: %{mpicc} -Wno-error -fsyntax-only -Xclang -verify %s \
// RUN:   -Xclang -verify-ignore-unexpected=note

#include <mpi.h>

static float u[64], v[64];

static void step(void) {
  // expected-warning@+1 {{a loop over an array stays on the host}}
  MPI_Bcast(u, 1, MPI_FLOAT, 0, MPI_COMM_WORLD);
  for (int i = 1; i < 63; ++i)
    v[i] = u[i - 1] + u[i + 1];
}

void run(void) {
#pragma wafer stencil
  for (int t = 0; t < 9; ++t) {
    step();
    for (int i = 0; i < 64; ++i)
      u[i] = v[i];
  }
}
