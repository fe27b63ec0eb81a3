// Heat in a plate that MPI ranks share, each with a block and a ring of ghost
// cells. Each rank's block stays on its wafer, and only its faces move.
// Build: OMPI_CC=wafercc mpicc mpi_heat.c -lm -o mpi_heat
// Usage: mpirun -n 4 mpi_heat [CELLS_A_SIDE [MOST_STEPS]]

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  MPI_Comm grid;
  MPI_Datatype column;
  int north, south, west, east;
  /// Without the ghost cells.
  int rows, columns, firstRow, firstColumn;
} Block;

static Block makeBlock(int n) {
  Block block;
  int ranks, rank, shape[2] = {0, 0}, wraps[2] = {0, 0}, place[2];
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, shape);
  MPI_Cart_create(MPI_COMM_WORLD, 2, shape, wraps, 0, &block.grid);
  MPI_Comm_rank(block.grid, &rank);
  MPI_Cart_coords(block.grid, rank, 2, place);
  MPI_Cart_shift(block.grid, 0, 1, &block.north, &block.south);
  MPI_Cart_shift(block.grid, 1, 1, &block.west, &block.east);
  block.firstRow = n * place[0] / shape[0];
  block.firstColumn = n * place[1] / shape[1];
  block.rows = n * (place[0] + 1) / shape[0] - block.firstRow;
  block.columns = n * (place[1] + 1) / shape[1] - block.firstColumn;
  MPI_Type_vector(block.rows, 1, block.columns + 2, MPI_FLOAT, &block.column);
  MPI_Type_commit(&block.column);
  return block;
}

static void shift(const Block *block, const float *face, int to, float *ghost,
                  int from, int count, MPI_Datatype type) {
  MPI_Sendrecv(face, count, type, to, 0, ghost, count, type, from, 0,
               block->grid, MPI_STATUS_IGNORE);
}

static void exchangeFaces(const Block *b, float *u) {
  const int pitch = b->columns + 2;
  float *top = u + pitch + 1, *bottom = u + b->rows * pitch + 1;
  float *right = top + b->columns - 1;
  shift(b, top, b->north, bottom + pitch, b->south, b->columns, MPI_FLOAT);
  shift(b, bottom, b->south, top - pitch, b->north, b->columns, MPI_FLOAT);
  shift(b, top, b->west, right + 1, b->east, 1, b->column);
  shift(b, right, b->east, top - 1, b->west, 1, b->column);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int n = argc > 1 ? atoi(argv[1]) : 124;
  const int mostSteps = argc > 2 ? atoi(argv[2]) : 50;
  if (n < 16 || n > 16384) {
    fprintf(stderr, "mpi_heat: give from 16 to 16384 cells a side\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  const Block block = makeBlock(n);
  const int pitch = block.columns + 2, cells = (block.rows + 2) * pitch;
  float *buffers = malloc(2 * sizeof(float) * cells);
  if (!buffers) {
    perror("mpi_heat");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  float *u = buffers, *next = buffers + cells;

  // The northern edge is held at 100 degrees, and the rest starts unevenly.
  for (int c = 0; c < cells; ++c) {
    const int y = block.firstRow + c / pitch, x = block.firstColumn + c % pitch;
    u[c] = next[c] = y == 0 ? 100 : (float)(10 + (7 * y + x * x) % 23);
  }

  int steps = 0;
  float change = INFINITY;
#pragma wafer stencil name(mpi_heat)
  for (; steps < mostSteps && change > 0.6f; ++steps) {
    exchangeFaces(&block, u);
    float ownChange = 0;
    for (int y = 1; y <= block.rows; ++y)
      for (int x = 1; x <= block.columns; ++x) {
        const int c = y * pitch + x;
        next[c] =
            0.2f * (u[c] + u[c - pitch] + u[c + pitch] + u[c - 1] + u[c + 1]);
        ownChange = fmaxf(ownChange, fabsf(next[c] - u[c]));
      }
    MPI_Allreduce(&ownChange, &change, 1, MPI_FLOAT, MPI_MAX, block.grid);
    float *newest = next;
    next = u;
    u = newest;
  }

  double own[2] = {0, 0}, sums[2];
  for (int y = 1; y <= block.rows; ++y)
    for (int x = 1; x <= block.columns; ++x) {
      own[0] += u[y * pitch + x];
      own[1] += u[y * pitch + x] * u[y * pitch + x];
    }
  MPI_Reduce(own, sums, 2, MPI_DOUBLE, MPI_SUM, 0, block.grid);
  if (block.firstRow == 0 && block.firstColumn == 0)
    printf("after %d steps: mean %.5f degrees, root mean square %.5f\n", steps,
           sums[0] / n / n, sqrt(sums[1] / n / n));
  free(buffers);
  MPI_Finalize();
  return 0;
}
