// Ripples pass through two slits in a wall, and interfere.
// Usage: wave [STEPS [PICTURE.png]]

#include "picture.h"
#include <cmath>
#include <cstdlib>
#include <utility>

constexpr int H = 220, W = 300, Wall = 70;
static float levels[2][H][W];
/// The square of the Courant number, which is zero in the wall.
static float c[H][W];

static bool isWall(int y, int x) {
  return Wall <= x && x < Wall + 3 && std::abs(std::abs(y - H / 2) - 20) > 3;
}

int main(int argc, char **argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 340;
  auto *u = levels[0], *old = levels[1];
  for (int y = 0; y < H; ++y)
    for (int x = 0; x < W; ++x)
      c[y][x] = isWall(y, x) ? 0 : 0.49f;

#pragma wafer stencil name(wave)
  for (int t = 0; t < steps; ++t) {
    for (int y = 1; y < H - 1; ++y)
      for (int x = 1; x < W - 1; ++x) {
        float sum = u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1];
        old[y][x] = 2 * u[y][x] - old[y][x] + c[y][x] * (sum - 4 * u[y][x]);
      }
    std::swap(u, old);
    u[H / 2][Wall - 42] += std::sin(0.35f * t);
  }

  std::printf("after %d steps: height %.3f at the source\n", steps,
              u[H / 2][Wall - 42]);
  // What passes the wall is faint, so it is drawn brighter.
  return !picture::write(
      argc > 2 ? argv[2] : "wave.png", H, W, [&](int y, int x) {
        return isWall(y, x) ? -1 : u[y][x] * (x < Wall ? 1.5f : 14);
      });
}
