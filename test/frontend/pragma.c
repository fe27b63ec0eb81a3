// The pragma's own syntax.

// RUN: %{verify-c}

float a[64], b[64];

void clauses(void) {
  // expected-error@+1 {{expected 'stencil' after '#pragma wafer'}}
#pragma wafer stencl
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{unknown clause 'precison'; did you mean 'precision'?}}
#pragma wafer stencil precison(f32)
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{the clauses are name, precision, sizes, fabric, block}}
#pragma wafer stencil quickly
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{clause 'name' is given twice}}
#pragma wafer stencil name(one) name(two)
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{expected '(' after 'block'}}
#pragma wafer stencil block 8
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{expected ')' to end clause 'block'}}
#pragma wafer stencil block(8, 8
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{clause 'name' takes an identifier}}
#pragma wafer stencil name(a / b)
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{clause 'precision' takes f32}}
#pragma wafer stencil precision(f16)
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{clause 'fabric' takes two positive numbers}}
#pragma wafer stencil fabric(0, 4)
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{clause 'fabric' takes two positive numbers}}
#pragma wafer stencil fabric(1 2, 3)
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];

  // expected-error@+1 {{clause 'sizes' takes variables and whole numbers}}
#pragma wafer stencil sizes(64)
  for (int i = 0; i < 64; ++i)
    a[i] = b[i];
}

int notALoop(int n) {
  // expected-error@+1 {{loop}}
#pragma wafer stencil
  return n + 1;
}
