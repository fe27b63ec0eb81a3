// Objects that the wafer cannot hold or follow.

// RUN: %{verify-c}

#include <string.h>

float a[64], b[64], c[64], u[32][32], v[32][32];
struct Flags {
  int isWet : 1;
} flags[64];

void isVolatile(volatile float *out) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{volatile}}
    out[i] = b[i];
}

void bitField(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{is a bit-field or part of a union}}
    a[i] = flags[i].isWet;
}

void punning(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    float value = b[i];
    // expected-error@+1 {{'value' is used as two different types}}
    a[i] = *(short *)&value;
  }
}

void largeLocal(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    // expected-error@+1 {{this local array is too large}}
    float scratch[100000];
    scratch[0] = b[i];
    a[i] = scratch[0];
  }
}

void staticLocal(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    // expected-error@+1 {{static variable 'calls' is declared inside}}
    static float calls;
    calls += 1;
    a[i] = calls;
  }
}

void quadruple(long double *in) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{the wafer has no values of type 'long double'}}
    a[i] = in[i];
}

void setsBytes(void) {
#pragma wafer stencil
  {
    // expected-error@+1 {{'memset' can only clear}}
    memset(a, 1, sizeof a);
    for (int i = 1; i < 63; ++i)
      b[i] = a[i];
  }
}

void assembly(void) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    // expected-error@+1 {{cannot run on the wafer}}
    __asm__("nop");
    a[i] = b[i];
  }
}
