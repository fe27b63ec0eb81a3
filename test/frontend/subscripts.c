// Each element must lie at a fixed offset from the cell.

// RUN: %{verify-c}

float a[64], b[64], c[64], u[32][32], v[32][32];
long wide[64];

void gather(float *out, const float *in, const int *neighbour, int n) {
#pragma wafer stencil
  for (int i = 0; i < n; ++i)
    // expected-error@+1 {{is itself read from an array}}
    out[i] = in[neighbour[i]];
}

void gatherAndCopy(float *out, float *in, const int *neighbour, int n) {
#pragma wafer stencil
  for (int t = 0; t < 9; ++t) {
    for (int i = 0; i < n; ++i)
      // expected-error@+1 {{is itself read from an array}}
      out[i] = in[neighbour[i]];
    for (int i = 0; i < n; ++i)
      in[i] = out[i];
  }
}

long wideCounter(void) {
  long work = 0;
#pragma wafer stencil
  while (a[5] > 1) {
    for (int i = 0; i < 64; ++i)
      a[i] *= 0.5f;
    // expected-error@+1 {{may not fit in the wafer's 32 bits}}
    work += 200000000L;
  }
  return work;
}

void shortGather(void) {
  static int neighbour[24];
#pragma wafer stencil
  for (int i = 1; i < 23; ++i)
    // expected-error@+1 {{is itself read from an array}}
    a[i] = b[neighbour[i]];
}

void longDiagonal(void) {
  static float big[99][99];
#pragma wafer stencil
  {
    for (int y = 0; y < 99; ++y)
      for (int x = 0; x < 99; ++x)
        big[y][x] *= 2;
    for (int d = 0; d < 99; ++d)
      // expected-error@+1 {{'d' moves two subscripts of 'big'}}
      big[d][d] = 1;
  }
}

void computedProfile(void) {
#pragma wafer stencil
  {
    for (int y = 0; y < 32; ++y)
      a[y] = u[y][0];
    for (int y = 0; y < 32; ++y)
      for (int x = 0; x < 32; ++x)
        // expected-error@+1 {{give this loop a pragma of its own}}
        u[y][x] -= a[y];
  }
}

void unboundedSource(const float *source) {
  float left = 1;
  int t = 0;
#pragma wafer stencil
  while (left > 0) {
    left = 0;
    for (int i = 0; i < 64; ++i)
      // expected-warning@+1 {{give the loop a last step}}
      left += a[i] -= source[t];
    ++t;
  }
}

void square(float *in) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{is not linear in the loop counters}}
    a[i] = in[i * i];
}

void mirror(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{falls as 'i' rises}}
    a[i] = b[i] + b[63 - i];
}

void diagonal(void) {
#pragma wafer stencil
  for (int y = 1; y < 31; ++y)
    for (int x = 1; x < 31; ++x)
      // expected-error@+1 {{adds up}}
      u[y][x] = b[y + x];
}

void transpose(void) {
#pragma wafer stencil
  for (int y = 1; y < 31; ++y)
    for (int x = 1; x < 31; ++x)
      // expected-error@+1 {{as in a transpose}}
      u[y][x] = v[y][x] + v[x][y];
}

void drifting(float *in, int steps) {
#pragma wafer stencil
  for (int t = 0; t < steps; ++t)
    for (int i = 1; i < 63; ++i)
      // expected-warning@+1 {{each step of this loop is a launch of its own}}
      a[i] += in[i + t];
}

void pastTheArray(void) {
#pragma wafer stencil
  for (int y = 0; y < 32; ++y)
    for (int x = 0; x < 32; ++x)
      // expected-error@+1 {{lies outside}}
      u[y][x] = v[y + 1][x];
}

void wideIntegers(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{holds 64-bit integers}}
    wide[i] = i;
}

void chosenByData(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    // expected-error@+1 {{chosen by data}}
    float *from = c[i] > 0 ? b : c;
    a[i] = from[i];
  }
}
