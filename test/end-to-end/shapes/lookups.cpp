// Small tables indexed by a field of materials.

// RUN: %{compare}

#include "case.h"
#include <array>

enum { H = 11, W = 13 };
struct Material {
  float loss;
  int kind;
};
struct Model {
  int spare;
  float speed[3];
};
static float a[H][W], b[H][W];
static unsigned char material[H][W];
static const float fixed[3] = {0.1f, 0.2f, 0.7f};

int main() {
  float damping[4] = {1, 0.9f, 0.8f, 0.5f};
  Material materials[3] = {{0.1f, 4}, {0.3f, 5}, {0.6f, 6}};
  Model model = {0, {0.3f, 0.1f, 0.2f}};
  std::array<float, 3> gain = {3, 1, 2};
  float pairs[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  fill(a, size_t{H} * W, 1);
  for (int y = 0; y < H; ++y)
    for (int x = 0; x < W; ++x)
      material[y][x] = (unsigned char)(noise(y * W + x, 2) * 3);
#pragma wafer stencil
  for (int y = 1; y < H - 1; ++y)
    for (int x = 1; x < W - 1; ++x) {
      const float local[3] = {0.5f, a[y][x], 0.25f};
      int m = material[y][x];
      b[y][x] = damping[m + 1] * a[y - 1][x] + materials[m].loss +
                (float)materials[m].kind * model.speed[m] + gain[m] * fixed[m] +
                local[m] + pairs[m][material[y][x + 1]] + fixed[a[y][x] > 0.5f];
    }
  dump("b", b, size_t{H} * W);
}
