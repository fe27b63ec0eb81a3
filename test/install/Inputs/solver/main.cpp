#include "smooth.h"
#include <cstdio>
#include <vector>

int main() {
  std::vector<float> spike(16), hill(16), slope(16);
  spike[8] = 8;
  smooth(spike.data(), hill.data(), 16);
#pragma wafer stencil name(slope)
  for (int i = 1; i < 15; ++i)
    slope[i] = hill[i + 1] - hill[i - 1];
  std::printf("slope %g %g %g\n", slope[6], slope[7], slope[9]);
}
