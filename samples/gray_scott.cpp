// The Gray-Scott reaction and diffusion of two chemicals, on a periodic grid.
// Usage: gray_scott [STEPS [PICTURE.png]]

#include "picture.h"
#include <cstdlib>
#include <random>
#include <utility>

constexpr int H = 48, W = 64;
using Row = float[W];
static Row storage[4][H];

static float laplacian(const Row *c, int y, int x) {
  return c[(y + H - 1) % H][x] + c[(y + 1) % H][x] + c[y][(x + W - 1) % W] +
         c[y][(x + 1) % W] - 4 * c[y][x];
}

int main(int argc, char **argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 3000;
  Row *u = storage[0], *v = storage[1];
  Row *nextU = storage[2], *nextV = storage[3];

  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(0, 0.02f);
  for (int y = 0; y < H; ++y)
    for (int x = 0; x < W; ++x) {
      bool seeded = y < 10 && x < 10;
      u[y][x] = (seeded ? 0.5f : 1) - noise(random);
      v[y][x] = (seeded ? 0.25f : 0) + noise(random);
    }

  constexpr float feed = 0.035f, kill = 0.06f;
#pragma wafer stencil name(gray_scott)
  for (int t = 0; t < steps; ++t) {
    for (int y = 0; y < H; ++y)
      for (int x = 0; x < W; ++x) {
        float reaction = u[y][x] * v[y][x] * v[y][x];
        nextU[y][x] = u[y][x] + 0.16f * laplacian(u, y, x) - reaction +
                      feed * (1 - u[y][x]);
        nextV[y][x] = v[y][x] + 0.08f * laplacian(v, y, x) + reaction -
                      (feed + kill) * v[y][x];
      }
    std::swap(u, nextU);
    std::swap(v, nextV);
  }

  std::printf("after %d steps: v is %.4f in the seed, %.4f across the edge\n",
              steps, v[5][5], v[5][W - 1]);
  constexpr int zoom = 5;
  return !picture::write(
      argc > 2 ? argv[2] : "gray_scott.png", zoom * H, zoom * W,
      [&](int y, int x) { return 2.5f * v[y / zoom][x / zoom]; });
}
