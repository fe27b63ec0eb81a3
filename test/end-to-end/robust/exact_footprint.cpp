// The input ends at the last cell read, before an unreadable page, and is
// itself read-only.

// RUN: %{compare}

#include "case.h"
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **) {
  int h = 8 + argc, w = 12, count = (h - 1) * w + w - 1;
  long page = sysconf(_SC_PAGESIZE);
  char *pages = (char *)mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  float *in = (float *)(pages + page) - count;
  static float out[9 * 12];
  fill(in, count, 1);
  mprotect(pages, page, PROT_READ);
  mprotect(pages + page, page, PROT_NONE);
#pragma wafer stencil
  for (int y = 1; y < h - 1; ++y)
    for (int x = 1; x < w - 1; ++x)
      out[y * w + x] = in[(y - 1) * w + x] + in[(y + 1) * w + x] +
                       in[y * w + x - 1] + in[y * w + x + 1];
  dump("out", out, 9 * 12);
}
