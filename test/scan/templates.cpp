// RUN: wafer-scan %s -- | FileCheck %s

#include <vector>

// One pragma serves every instantiation.
// CHECK: templates.cpp:[[#@LINE+4]]:3: runs with #pragma wafer stencil precision(f32)
// CHECK-NEXT: footprint: 1D; 2-point star (3) of in
template <class T>
void slope(std::vector<T> &out, const std::vector<T> &in) {
  for (std::size_t i = 1; i + 1 < in.size(); ++i)
    out[i] = in[i + 1] - in[i - 1];
}
template void slope(std::vector<float> &, const std::vector<float> &);
template void slope(std::vector<double> &, const std::vector<double> &);

// CHECK: templates.cpp:[[#@LINE+4]]:3: near miss
// CHECK-NEXT: 64
template <class T>
void rise(T *out, const T *in) {
  for (int i = 1; i < 9; ++i)
    out[i] = in[i] - in[i - 1];
}
template void rise(int *, const int *);
template void rise(long *, const long *);

// CHECK: templates.cpp:[[#@LINE+2]]:3: runs with
auto inLambda = [](float *out, const float *in) {
  for (int i = 1; i < 9; ++i)
    out[i] = in[i] - in[i - 1];
};
