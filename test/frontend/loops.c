// Loops whose passes the wafer cannot lay out in advance.

// RUN: %{verify-c}

float a[64], b[64], c[64], u[32][32], v[32][32];
int counts[64];

void ragged(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    float sum = 0;
    // expected-error@+1 {{give it a counter and fixed bounds}}
    for (int k = 0; k < counts[i]; ++k)
      sum += b[i];
    a[i] = sum;
  }
}

void untilSmall(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    float value = b[i];
    // expected-error@+1 {{ends on a condition or a 'break'}}
    while (value > 1)
      value *= 0.5f;
    a[i] = value;
  }
}

void longInner(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    float value = b[i];
    // expected-error@+1 {{each cell would run this loop more than}}
    for (int k = 0; k < 100000; ++k)
      value = value * value + 1;
    a[i] = value;
  }
}

void growing(int steps) {
#pragma wafer stencil
  for (int t = 0; t < steps; ++t)
    // expected-warning@+1 {{each step of this loop is a launch of its own}}
    for (int i = 0; i < t; ++i)
      a[i] = b[i];
}

void huge(float *out, const float *in) {
#pragma wafer stencil
  // expected-error@+1 {{passes 2^30}}
  for (long i = 0; i < 5000000000; ++i)
    out[i] = in[i];
}

void leaves(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    if (b[i] > 9)
      // expected-error@+1 {{'return' leaves the annotated statement}}
      return;
    a[i] += b[i];
  }
}

void jumps(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    if (b[i] > 0)
      // expected-error@+1 {{cannot run on the wafer}}
      goto end;
    a[i] = 0;
  }
end:;
}

void wrapsAtThirtyTwoBits(unsigned long *hash) {
#pragma wafer stencil
  for (int t = 0; t < 3; ++t) {
    for (int i = 0; i < 64; ++i)
      a[i] += b[i];
    // expected-error@+1 {{may not fit in the wafer's 32 bits}}
    *hash = (unsigned)(*hash + 4000000000U);
  }
}

void countsByThousands(long *work) {
#pragma wafer stencil
  while (a[0] < 1) {
    for (int i = 0; i < 64; ++i)
      a[i] += b[i];
    // expected-error@+1 {{may not fit in the wafer's 32 bits}}
    *work += 1000;
  }
}

void twoWidths(int *most) {
#pragma wafer stencil
  for (int i = 0; i < 64; ++i)
    // expected-error@+1 {{passes from one cell to the next}}
    if ((unsigned char)counts[i] > *most)
      *most = (unsigned short)counts[i];
}

float nanInTiles(void) {
  float most = 0;
#pragma wafer stencil
  for (int tile = 0; tile < 32; tile += 8)
    for (int y = 0; y < 32; ++y)
      for (int x = tile; x < tile + 8; ++x)
        // expected-error@+1 {{makes of a NaN}}
        most = most > u[y][x] ? most : u[y][x];
  return most;
}
