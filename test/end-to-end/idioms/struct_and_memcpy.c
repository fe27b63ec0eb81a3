// A struct of pointers, a padded pitch, an index macro, row pointers, and memcpy as the copy back.

// RUN: %{compare}

#include "case.h"
#include <string.h>

typedef struct {
  int rows, cols, pitch;
  float *now, *next;
} Plate;
#define AT(p, r, c) ((r) * (p)->pitch + (c))

static void relax(Plate *p, unsigned steps) {
#pragma wafer stencil
  for (unsigned s = steps; s > 0; --s) {
    for (int r = p->rows - 2; r >= 1; r--) {
      const float *row = &p->now[AT(p, r, 0)];
      for (int c = 1; c < p->cols - 1; c++)
        *(p->next + AT(p, r, c)) =
            0.25 * (row[c - 1] + row[c + 1] + row[c - p->pitch] +
                    p->now[AT(p, r + 1, c)]);
    }
    memcpy(p->now, p->next, sizeof(float) * p->rows * p->pitch);
  }
}

int main(void) {
  static float a[14 * 24], b[14 * 24];
  Plate p = {14, 19, 24, a, b};
  fill(a, 14 * 24, 1);
  fill(b, 14 * 24, 2);
  relax(&p, 3);
  dump("now", a, 14 * 24);
  dump("next", b, 14 * 24);
  return 0;
}
