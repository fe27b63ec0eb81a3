// An array that only the data keeps the loop away from may be a dummy, with
// nothing behind it.

// RUN: %{compare} --warning="'boost' lacks cells"

#include "case.h"
#include <sys/mman.h>
#include <unistd.h>

enum { N = 40 };
static float u[N], v[N];

int main(void) {
  const int page = getpagesize();
  char *pages = mmap(NULL, 2 * (size_t)page, PROT_READ,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  const float *boost = (float *)(pages + page) - 1;
  fill(u, N, 1);
#pragma wafer stencil
  for (int x = 1; x < N; ++x)
    v[x] = u[x] > 100 ? boost[x] : u[x - 1];
  dump("v", v, N);
}
