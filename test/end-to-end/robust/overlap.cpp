// The arrays overlap at run time, so the loop is a recurrence. It runs on the
// host, with a warning.

// RUN: %{compare} --warning="overlap|alias"

#include "case.h"

void smooth(float *out, const float *in, int n) {
#pragma wafer stencil
  for (int i = 1; i < n - 1; ++i)
    out[i] = 0.5f * (in[i - 1] + in[i + 1]);
}

int main(int argc, char **) {
  static float u[80];
  fill(u, 80, 1);
  smooth(u + 2 + argc, u, 64);
  dump("u", u, 80);
}
