// Calls `difference` for each size given. A negative size overlaps the arrays.

#include "case.h"

void difference(float *out, const float *in, int n);

int main(int argc, char **argv) {
  static float in[100], out[100];
  fill(in, 100, 1);
  for (int i = 1; i < argc; ++i) {
    int n = arg(argc, argv, i);
    difference(n < 0 ? in + 1 : out, in, abs(n));
  }
  dump("in", in, 100);
  dump("out", out, 100);
}
