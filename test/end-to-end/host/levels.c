// Time levels and colours that a counter picks stay on the wafer.

// DEFINE: %{way} =
// DEFINE: %{check} = %{compare} --flags="-Werror -D%{way}" --launches=12 \
// DEFINE:   && %{run} && %{traffic} --in 1 1 --out 1 1.2

// REDEFINE: %{way} = REMAINDER
// RUN: %{check} --launches 12
// REDEFINE: %{way} = NAMED
// RUN: %{check} --launches 12
// REDEFINE: %{way} = THREE_POINTERS
// RUN: %{check} --launches 12
// REDEFINE: %{way} = FROM_BELOW_ZERO
// RUN: %{check} --launches 12
// REDEFINE: %{way} = COLOURS
// RUN: %{check} --launches 12
// REDEFINE: %{way} = OCCASIONAL
// RUN: %{check} --launches 4
// REDEFINE: %{way} = TOGGLED
// RUN: %{check} --launches 4

#include "plate.h"

float u[3][N][N];
Grid levels[3] = {u[0], u[1], u[2]};
int now, steps = 12;

int main(void) {
  fill(u, 3 * N * N, 1);
#if defined FROM_BELOW_ZERO
#pragma wafer stencil
  for (int t = -4; t < steps - 4; ++t) {
    printf("%.9g\n", u[0][5][5]);
    sweep(u[(t + 6) % 3], u[(t + 7) % 3]);
    for (int x = 1; x < N; ++x)
      u[0][3][x] += (float)((t - 1) % 3);
  }
#else
#pragma wafer stencil
  for (int t = 0; t < steps; ++t) {
#if defined REMAINDER
    printf("%.9g\n", u[t % 2][5][t]);
    sweep(u[t % 2], u[(t + 1) & 1]);
#elif defined NAMED
    const int from = t % 2, to = 1 - from;
    printf("%.9g\n", u[from][5][t]);
    sweep(u[from], u[to]);
#elif defined THREE_POINTERS
    sweep(levels[t % 3], levels[(t + 1) % 3]);
    printf("%.9g\n", levels[(t + 1) % 3][5][t]);
#elif defined COLOURS
    for (int colour = 0; colour < 2; ++colour) {
      printf("%.9g\n", u[0][5][t]);
      for (int y = 1; y < N - 1; ++y)
        for (int x = 1 + (y + colour) % 2; x < N - 1; x += 2)
          u[0][y][x] = 0.5f * (u[0][y - 1][x] + u[0][y][x + 1]);
    }
    ++t;
#elif defined OCCASIONAL
    sweep(u[t % 2], u[(t + 1) % 2]);
    if (t % 3 == 2)
      printf("%.9g\n", u[0][5][t]);
#elif defined TOGGLED
    sweep(u[now], u[1 - now]);
    now = 1 - now;
    if (t % 3 == 2)
      printf("%.9g\n", u[now][5][t]);
#endif
  }
#endif
  dump("u", u, 3 * N * N);
}
