// The size is known only at run time, and the arrays may overlap.

void difference(float *out, const float *in, int n) {
#pragma wafer stencil name(difference)
  for (int i = 1; i < n - 1; ++i)
    out[i] = in[i + 1] - in[i - 1];
}
