// The test saves this file as Latin-1.
// clang-format off
float u[900], v[900];

void smooth(void) {
#pragma wafer stencil name(a_kernel_whose_name_is_far_wider_than_a_phone)
  for (int i = 1; i < 899; ++i)
    v[i] = u[i - 1] + u[i + 1]; // 20 °C </pre></script><script>alert(1)</script> {{csl}} <!-- end -->
}
