#include "smooth.h"

// Its size is known only at the launch, which therefore needs the compiler too.
void smooth(const float *from, float *to, int n) {
#pragma wafer stencil name(smooth)
  for (int i = 1; i < n - 1; ++i)
    to[i] = 0.25f * from[i - 1] + 0.5f * from[i] + 0.25f * from[i + 1];
}
