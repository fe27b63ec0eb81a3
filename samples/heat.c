// Heat spreading through a block whose faces are held at their temperatures.
// The grid's size and the time step are known only at run time.
// Usage: heat [CELLS_A_SIDE [STEPS]]

#include <stdio.h>
#include <stdlib.h>

/// Returns whichever of the two buffers holds the last step.
static float *diffuse(int n, int steps, float rate, float *u, float *next) {
#pragma wafer stencil name(heat) sizes(n = 32)
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        for (int k = 1; k < n - 1; ++k) {
          int c = (i * n + j) * n + k;
          float around = u[c - n * n] + u[c + n * n] + u[c - n] + u[c + n] +
                         u[c - 1] + u[c + 1];
          next[c] = u[c] + rate * (around - 6 * u[c]);
        }
    float *newest = next;
    next = u;
    u = newest;
  }
  return u;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 32;
  const int steps = argc > 2 ? atoi(argv[2]) : 25;
  if (n < 3 || n > 1024) {
    fprintf(stderr, "heat: give from 3 to 1024 cells a side\n");
    return 1;
  }
  const int cells = n * n * n;
  float *front = malloc(2 * sizeof(float) * cells);
  if (!front) {
    perror("heat");
    return 1;
  }
  float *back = front + cells;

  // One face is at 100 degrees, and the rest near 20.
  for (int c = 0; c < cells; ++c)
    front[c] = back[c] = c < n * n ? 100 : 15 + 10 * (float)drand48();

  const float diffusivity = 1.1e-4f, dx = 0.01f, dt = 0.1f;
  const float *u = diffuse(n, steps, diffusivity * dt / (dx * dx), front, back);

  double total = 0;
  for (int c = 0; c < cells; ++c)
    total += u[c];
  printf("after %d steps: mean %.2f degrees, %.2f beside the hot face\n", steps,
         total / cells, u[(n + n / 2) * n + n / 2]);
  free(front);
  return 0;
}
