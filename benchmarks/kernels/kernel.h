// What the kernels share. Each takes its sizes and its steps as arguments.

#ifndef WAFER_BENCHMARKS_KERNELS_KERNEL_H
#define WAFER_BENCHMARKS_KERNELS_KERNEL_H

#include <stdlib.h>

#define SWAP(a, b)                                                             \
  do {                                                                         \
    __typeof__(a) held = (a);                                                  \
    (a) = (b);                                                                 \
    (b) = held;                                                                \
  } while (0)

struct Sizes {
  int x, y, z, steps;
};

static struct Sizes sizesFrom(int argc, char **argv) {
  if (argc != 5)
    exit(EXIT_FAILURE);
  return (struct Sizes){atoi(argv[1]), atoi(argv[2]), atoi(argv[3]),
                        atoi(argv[4])};
}

/// A field of noise between 0 and 1.
static void *newField(struct Sizes sizes) {
  static unsigned state = 1;
  size_t cells = (size_t)sizes.x * sizes.y * sizes.z;
  float *field = malloc(cells * sizeof(float));
  if (!field)
    exit(EXIT_FAILURE);
  for (size_t cell = 0; cell < cells; ++cell) {
    state = state * 1664525 + 1013904223;
    field[cell] = (float)(state >> 8) / (1 << 24);
  }
  return field;
}

/// The second derivative along (a, b, c), to fourth order.
#define SECOND(u, a, b, c)                                                     \
  (-2.5f * (u)[i][j][k] +                                                      \
   4.0f / 3 *                                                                  \
       ((u)[i - (a)][j - (b)][k - (c)] + (u)[i + (a)][j + (b)][k + (c)]) -     \
   1.0f / 12 *                                                                 \
       ((u)[i - 2 * (a)][j - 2 * (b)][k - 2 * (c)] +                           \
        (u)[i + 2 * (a)][j + 2 * (b)][k + 2 * (c)]))

/// The six cells at distance r.
#define RING(u, r)                                                             \
  ((u)[i - (r)][j][k] + (u)[i + (r)][j][k] + (u)[i][j - (r)][k] +              \
   (u)[i][j + (r)][k] + (u)[i][j][k - (r)] + (u)[i][j][k + (r)])

#endif
