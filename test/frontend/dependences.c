// No cell may need what another cell of its sweep computes.

// RUN: %{verify-c}

float a[64], b[64], c[64], u[32][32], v[32][32];

void inPlace(void) {
#pragma wafer stencil
  for (int y = 1; y < 31; ++y)
    for (int x = 1; x < 31; ++x)
      // expected-error@+1 {{that an earlier iteration of the same sweep has updated in place}}
      u[y][x] = 0.5f * (u[y - 1][x] + u[y][x - 1]);
}

void inPlaceAlongRows(void) {
#pragma wafer stencil
  for (int y = 1; y < 31; ++y)
    for (int x = 0; x < 32; ++x)
      // expected-error@+1 {{has updated in place}}
      u[y][x] = 0.5f * (u[y - 1][x] + u[y + 1][x]);
}

void staleScalar(void) {
  float flux = 0;
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    if (b[i] > 0.5f)
      flux = b[i + 1];
    // expected-error@+1 {{may still hold the value that an earlier cell gave it}}
    a[i] = flux;
  }
}

float product(void) {
  float all = 1;
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{can only sum such a value}}
    all = all * b[i] + 1;
  return all;
}
