// Ways to exchange the faces of a ring of slabs. Each program prints what the
// plain one does, and moves a few faces at each step.

// DEFINE: %{way} =
// DEFINE: %{check} = %{mpicc-plain} -D%{way} -I%{inputs} %s -o %t.plain \
// DEFINE:   && %{mpicc} -D%{way} -I%{inputs} %s -o %t && rm -f %t.stats \
// DEFINE:   && %{mpirun} -n 2 %t.plain > %t.expected \
// DEFINE:   && env WAFER_BLOCK=2x8 WAFER_STATS=%t.stats \
// DEFINE:      %{mpirun} -n 2 %t > %t.actual \
// DEFINE:   && %{same} %t.expected %t.actual && %{traffic} %t.stats

// Moving the arrays of two ranks at each of 12 steps would be 24.
// REDEFINE: %{way} = BLOCKING
// RUN: %{check} --launches 24 --in 2 4 --out 2 7
// REDEFINE: %{way} = PACKED
// RUN: %{check} --launches 24 --in 2 4 --out 2 7
// REDEFINE: %{way} = PACKED_IN_LOOP
// RUN: %{check} --launches 24 --in 2 4 --out 2 7
// REDEFINE: %{way} = COUNTED_REQUESTS
// RUN: %{check} --launches 24 --in 2 4 --out 2 7
// REDEFINE: %{way} = WAIT_AND_UNPACK
// RUN: %{check} --launches 24 --in 2 4 --out 2 7
// REDEFINE: %{way} = RECEIVED_SUBSCRIPT
// RUN: %{check} --launches 24 --in 2 4 --out 20 30
// REDEFINE: %{way} = BOTTOM
// RUN: %{check} --launches 24 --in 2 4 --out 2 7
// REDEFINE: %{way} = OVERLAPPED
// RUN: %{check} --launches 48 --in 2 7 --out 2 15

#include "plate.h"
#include <mpi.h>

#define CHECKED(call)                                                          \
  do {                                                                         \
    if ((call) != MPI_SUCCESS) {                                               \
      fprintf(stderr, "%s failed\n", #call);                                   \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

static int rank, other;

static inline void blocking(Grid u) {
  MPI_Status status;
  for (int turn = 0; turn < 2; ++turn)
    if (turn == rank) {
      CHECKED(MPI_Send(u[1], N, MPI_FLOAT, other, 0, MPI_COMM_WORLD));
      CHECKED(
          MPI_Send(u[N - 2], sizeof u[0], MPI_BYTE, other, 1, MPI_COMM_WORLD));
    } else {
      CHECKED(
          MPI_Recv(u[N - 1], N, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &status));
      CHECKED(MPI_Recv(u[0], sizeof u[0], MPI_BYTE, other, 1, MPI_COMM_WORLD,
                       &status));
    }
}

static inline void packed(Grid u) {
  float *out = malloc(2 * N * sizeof(float)), in[2 * N];
  MPI_Request requests[2];
  for (int x = 0; x < N; ++x) {
    out[x] = u[1][x];
    out[N + x] = u[N - 2][x];
  }
  MPI_Irecv(in, 2 * N, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, 2 * N, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  for (int x = 0; x < N; ++x) {
    u[N - 1][x] = in[x];
    u[0][x] = in[N + x];
  }
  free(out);
}

static inline void row(Grid u, Grid v, int y) {
  for (int x = 1; x < N - 1; ++x)
    v[y][x] = 0.3f * u[y - 1][x] + 0.4f * u[y + 1][x] + 0.3f * u[y][x - 1];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  other = 1 - rank;
  fill(a, N * N, rank);
  Grid u = a, v = b;
  MPI_Datatype faces[2];
  for (int i = 0; i < 2; ++i) {
    MPI_Aint address;
    MPI_Get_address(i == 0 ? a[N - 2] : b[N - 2], &address);
    MPI_Type_create_hindexed_block(1, N, &address, MPI_FLOAT, &faces[i]);
    MPI_Type_commit(&faces[i]);
  }
#pragma wafer stencil
  for (int t = 0; t < 12; ++t) {
#if defined BLOCKING
    blocking(u);
    sweep(u, v);
#elif defined PACKED
    packed(u);
    sweep(u, v);
#elif defined PACKED_IN_LOOP
    float out[N], in[N];
    for (int y = 0; y < N; ++y)
      out[y] = u[N - 2][y];
    MPI_Sendrecv(out, N, MPI_FLOAT, other, 0, in, N, MPI_FLOAT, other, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (other != MPI_PROC_NULL)
      for (int y = 0; y < N; ++y)
        u[0][y] = in[y];
    sweep(u, v);
#elif defined COUNTED_REQUESTS
    static MPI_Request requests[2];
    int started = 0;
    MPI_Irecv(u[0], N, MPI_FLOAT, other, 0, MPI_COMM_WORLD,
              &requests[started++]);
    MPI_Isend(u[N - 2], N, MPI_FLOAT, other, 0, MPI_COMM_WORLD,
              &requests[started++]);
    MPI_Waitall(started, requests, MPI_STATUSES_IGNORE);
    sweep(u, v);
#elif defined WAIT_AND_UNPACK
    static float in[N];
    MPI_Request requests[2];
    MPI_Irecv(in, N, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(u[N - 2], N, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &requests[1]);
    if (other != MPI_PROC_NULL) {
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
      for (int x = 0; x < N; ++x)
        u[0][x] = in[x];
    }
    sweep(u, v);
#elif defined RECEIVED_SUBSCRIPT
    static int wanted, asked;
    MPI_Request request;
    MPI_Irecv(&asked, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
    if (other != MPI_PROC_NULL) {
      wanted = 2 * t + rank + 1;
      MPI_Send(&wanted, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      MPI_Sendrecv(u[asked], N, MPI_FLOAT, other, 1, u[0], N, MPI_FLOAT, other,
                   1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    sweep(u, v);
#elif defined BOTTOM
    MPI_Sendrecv(MPI_BOTTOM, 1, faces[t % 2], other, 0, u[0], N, MPI_FLOAT,
                 other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sweep(u, v);
#else
    MPI_Request requests[4];
    MPI_Irecv(u[N - 1], N, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(u[0], N, MPI_FLOAT, other, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(u[1], N, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(u[N - 2], N, MPI_FLOAT, other, 1, MPI_COMM_WORLD, &requests[3]);
    for (int y = 2; y < N - 2; ++y)
      row(u, v, y);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    row(u, v, 1);
    row(u, v, N - 2);
#endif
    exchange(&u, &v);
  }
  if (rank == 0)
    finish();
  MPI_Finalize();
}
