// Fields of doubles need consent, and the error carries it as a fix-it.

// RUN: not wafercc -fsyntax-only -fdiagnostics-parseable-fixits %s 2>&1 \
// RUN:   | FileCheck %s
// RUN: wafercc -fsyntax-only -Werror --wafer-precision=f32 %s

void step(double *out, const double *in, int n) {
#pragma wafer stencil
  for (int i = 1; i < n - 1; ++i)
    // CHECK: doubles.c:[[@LINE+1]]:{{.*}} error: '{{in|out}}' holds doubles
    out[i] = 0.5 * (in[i - 1] + in[i + 1]);
}

// CHECK: fix-it:{{.*}}:{8:22-8:22}:" precision(f32)"
