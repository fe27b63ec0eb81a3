// D2Q9 on a torus, pushed and pulled, with the directions first and last.

// RUN: %{compare} --run 0 --run 1 --run 2
// RUN: %{compare} --run 0 --run 1 --run 2 --flags=-DDIRECTIONS_LAST

#include "case.h"
#include <string.h>

#ifdef DIRECTIONS_LAST
#define AT(q, y, x) [y][x][q]
#else
#define AT(q, y, x) [q][y][x]
#endif
#define EACH(index, count) for (int index = 0; index < (count); ++index)

enum { Q = 9, H = 8, W = 11 };
static float f AT(Q, H, W), g AT(Q, H, W);
static const int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float weight[Q] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

static void collide(int y, int x, float *after) {
  float density = 0, ux = 0, uy = 0;
  EACH(q, Q) {
    density += f AT(q, y, x);
    ux += (float)cx[q] * f AT(q, y, x);
    uy += (float)cy[q] * f AT(q, y, x);
  }
  EACH(q, Q) {
    float along = 3 * ((float)cx[q] * ux + (float)cy[q] * uy) / density;
    after[q] = 0.4f * f AT(q, y, x) +
               0.6f * weight[q] * density * (1 + along + 0.5f * along * along);
  }
}

int main(int argc, char **argv) {
  fill(f, (size_t)Q * H * W, 1);
  int form = arg(argc, argv, 1);
  if (form == 0) {
#pragma wafer stencil
    EACH(t, 3) {
      EACH(y, H) EACH(x, W) {
        float after[Q];
        collide(y, x, after);
        EACH(q, Q) g AT(q, (y + cy[q] + H) % H, (x + cx[q] + W) % W) = after[q];
      }
      EACH(q, Q) EACH(y, H) EACH(x, W) f AT(q, y, x) = g AT(q, y, x);
    }
  } else if (form == 1) {
#pragma wafer stencil
    EACH(t, 3) {
      EACH(y, H) EACH(x, W) {
        float after[Q];
        collide(y, x, after);
        EACH(q, Q) g AT(q, y, x) = after[q];
      }
      EACH(y, H) EACH(x, W) EACH(q, Q) {
        f AT(q, y, x) = g AT(q, (y - cy[q] + H) % H, (x - cx[q] + W) % W);
      }
    }
  } else {
#pragma wafer stencil
    EACH(t, 3) {
      EACH(y, H - 2) EACH(x, W - 2) {
        float after[Q];
        collide(y + 1, x + 1, after);
        EACH(q, Q) g AT(q, y + 1 + cy[q], x + 1 + cx[q]) = after[q] + 0.1f;
      }
      memcpy(f, g, sizeof f);
    }
  }
  dump("f", f, (size_t)Q * H * W);
  return 0;
}
