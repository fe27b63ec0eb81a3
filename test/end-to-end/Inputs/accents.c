#include "case.h"

static float température[40], 温度[40];

int main(int argc, char **argv) {
  // NOLINTNEXTLINE(readability-identifier-naming)
  float α = 0.25f * (float)argc, $rate = 0.5f * (float)argc;
  fill(température, 40, 1);
#pragma wafer stencil name(smooth) block(8, 1)
  for (int τ = 0; τ < 2; ++τ) {
    for (int í = 1; í < 39; ++í)
      温度[í] = α * température[í - 1] + $rate * température[í + 1];
    for (int í = 1; í < 39; ++í)
      température[í] = 温度[í];
    printf("%.9g\n", 温度[7]);
  }
  dump("température", température, 40);
}
