// RUN: %{verify-c}

void unknownSize(float *out, const float *in, int n) {
  // expected-warning@+1 {{'m' is not a size of this kernel, which depends on 'n'}}
#pragma wafer stencil sizes(m = 64)
  for (int i = 0; i < n; ++i)
    out[i] = in[i];
}
