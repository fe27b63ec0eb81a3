// A sweep whose loop of steps is in another file.

// RUN: wafercc -fsyntax-only -Xclang -verify %s

void sweep(float *out, const float *in, int n);

void steps(float *u, float *v, int n) {
#pragma wafer stencil
  for (int t = 0; t < 9; ++t) {
    // expected-error@+1 {{the body of 'sweep' is not in this translation unit, so it cannot run on the wafer; define it in a header, or put the pragma on the loops inside it}}
    sweep(v, u, n);
    sweep(u, v, n);
  }
}

void anySize(float *out, const float *in, int n) {
  // expected-remark@+1 {{each run of this sweep moves up to 8 bytes a cell ('in', 'out') to the wafer and 4 bytes a cell ('out') back}}
#pragma wafer stencil
  for (int i = 1; i < n - 1; ++i)
    out[i] = in[i - 1] + in[i + 1];
}

void fixedSize(float *cells) {
  // expected-remark@+1 {{moves up to 400 bytes ('cells') to the wafer and 400 bytes ('cells') back}}
#pragma wafer stencil
  for (int i = 0; i < 100; ++i)
    cells[i] *= 2;
}

void withSteps(float *cells) {
#pragma wafer stencil
  for (int t = 0; t < 9; ++t)
    for (int i = 0; i < 100; ++i)
      cells[i] *= 2;
}
