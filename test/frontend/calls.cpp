// Calls inside a sweep whose bodies the wafer cannot have.

// RUN: %{verify-cxx}

#include <algorithm>
#include <cmath>
#include <cstdlib>

float a[64], b[64], c[64], u[32][32], v[32][32];
float conductivity(float);
struct Material {
  virtual float scale(float value) { return value; }
};
struct Guard {
  ~Guard();
};

void opaque() {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{the body of 'conductivity' is not in this translation unit}}
    a[i] = conductivity(b[i]);
}

void throughPointer(float (*law)(float)) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{chosen at run time}}
    a[i] = law(b[i]);
}

void isVirtual(Material &material) {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{'scale' is virtual}}
    a[i] = material.scale(b[i]);
}

void generator() {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{changes its generator at each call}}
    a[i] = std::rand();
}

void specialFunction() {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{'std::lgamma' cannot run on the wafer}}
    a[i] = std::lgamma(b[i]);
}

void destructor() {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    // expected-error@+1 {{whose destructor cannot run on the wafer}}
    Guard guard;
    a[i] = b[i];
  }
}

void allocation() {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i)
    // expected-error@+1 {{cannot run on the wafer}}
    a[i] = *new float(b[i]);
}

void throws() {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    if (b[i] < 0)
      // expected-error@+1 {{cannot run on the wafer}}
      throw 1;
    a[i] = b[i];
  }
}

void staleExtreme() {
#pragma wafer stencil
  for (int i = 1; i < 63; ++i) {
    const float &larger = std::max(a[i], b[i]);
    a[i] = 0;
    // expected-error@+1 {{which may have changed since}}
    c[i] = larger;
  }
}
