// Arrays with a row for each step go to the wafer 64 rows at a time.

// RUN: %{compare} --launches 3 --run 0 --run 1 --run 2 --run 3

#include "case.h"
enum { Steps = 150, H = 5, W = 9 };
static float u[H][W], v[H][W], line[Steps + 2][W], film[Steps][H][W];

int main(int argc, char **argv) {
  int steps = Steps, width = W;
  float *rows[Steps + 2], *flat = &line[0][0], *near = u[0], *far = v[0];
  for (int t = 0; t < Steps + 2; ++t)
    rows[t] = line[Steps + 1 - t];
  fill(u, (size_t)H * W, 1);
  fill(line, (size_t)(Steps + 2) * W, 2);
  switch (arg(argc, argv, 1)) {
  case 0:
#pragma wafer stencil
    for (int t = 0; t < steps; ++t) {
      for (int y = 1; y < H; ++y)
        for (int x = 0; x < W - 1; ++x)
          film[t][y][x] = v[y][x] = 0.5f * (u[y - 1][x] + u[y][x + 1]);
      for (int y = 1; y < H; ++y)
        for (int x = 0; x < W - 1; ++x)
          u[y][x] = v[y][x] + 0.001f * (float)t;
      for (int x = 0; x < W; ++x)
        line[t][x] = u[2][x];
    }
    break;
  case 1:
#pragma wafer stencil
    for (int t = 0; t < steps; ++t) {
      for (int x = 1; x < width - 1; ++x)
        far[x] = 0.1f * rows[t + 1][x] + 0.4f * (near[x - 1] + near[x + 1]);
      float *old = near;
      near = far;
      far = old;
    }
    break;
  case 2:
#pragma wafer stencil
    for (int t = 1; t <= steps; ++t) {
      for (int x = 1; x < width - 1; ++x)
        near[x] = flat[(t + 1) * width + x] =
            0.4f * (flat[t * width + x - 1] + flat[t * width + x + 1]) +
            0.2f * flat[(t - 1) * width + x];
      flat[(t + 1) * width] = 1;
    }
    break;
  default:
#pragma wafer stencil
    for (int t = steps; t > 0; --t)
      for (int x = 1; x < W; ++x)
        far[x] = line[t - 1][x] += 0.5f * line[t][x - 1];
  }
  dump("u", u, (size_t)H * W);
  dump("v", v, (size_t)H * W);
  dump("line", line, (size_t)(Steps + 2) * W);
  dump("film", film, (size_t)Steps * H * W);
  return 0;
}
