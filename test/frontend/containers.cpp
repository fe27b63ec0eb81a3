// What the wafer cannot do with a vector.

// RUN: %{verify-cxx}

#include <vector>

void grows(std::vector<float> &out, const std::vector<float> &in) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{'std::vector::push_back' may allocate or free memory}}
    out.push_back(in[i]);
}
