// Minima and maxima of unsigned and narrow integers.

// RUN: %{compare} --tolerance 0

#include "case.h"
enum { H = 9, W = 11 };
static unsigned words[H][W];
static unsigned char bytes[H][W];
static short halves[H][W];

int main(void) {
  unsigned most = 5, least = ~0U;
  unsigned char brightest = 0, darkest = 200;
  short lowest = 0;
  for (int y = 0; y < H; ++y)
    for (int x = 0; x < W; ++x) {
      words[y][x] = (unsigned)(noise(y * W + x, 1) * 4e9f);
      bytes[y][x] = (unsigned char)(words[y][x] >> 24);
      halves[y][x] = (short)(words[y][x] >> 16);
    }
#pragma wafer stencil
  for (int y = 1; y < H; ++y)
    for (int x = 1; x < W; ++x) {
      most = words[y][x] > most ? words[y][x] : most;
      if (words[y][x] <= least)
        least = words[y][x];
      if (bytes[y][x] > brightest)
        brightest = bytes[y][x];
      darkest = darkest < bytes[y][x] ? darkest : bytes[y][x];
      if (halves[y][x] < lowest)
        lowest = halves[y][x];
    }
  printf("%u %u %d %d %d\n", most, least, brightest, darkest, lowest);
  return 0;
}
