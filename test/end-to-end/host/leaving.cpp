// However the loop is left, the arrays are as C++ says by the time that
// anything can look at them.

// RUN: %{compare} --launches=3 --run=0 --run=1 --run=2 --run=3 --run=4 --run=5 --run=6

// The same holds in the host code that --wafer-emit writes.
// RUN: rm -rf %t.out && wafercc++ -w --wafer-emit=%t.out -fsyntax-only -I%{inputs} %s
// RUN: g++ -O2 -Wall -Werror -I%{inputs} -I%{build}/include %t.out/leaving.host.cpp %{link} -o %t
// RUN: sh -c 'for way in 0 1 2 3 4 5 6; do "$0" $way; done' %t.dir/plain > %t.expected
// RUN: rm -f %t.stats
// RUN: env WAFER_STATS=%t.stats sh -c 'for way in 0 1 2 3 4 5 6; do "$0" $way; done' %t > %t.actual
// RUN: %{same} %t.expected %t.actual && count 15 < %t.stats

#include "plate.h"
#include <csetjmp>
#include <stdexcept>

static std::jmp_buf outside;

struct Reporter {
  ~Reporter() { finish(); }
};
static Reporter atTheVeryEnd;

static float run(int way) {
  Grid u = a, v = b;
#pragma wafer stencil
  for (int t = 1; t <= 8; ++t) {
    sweep(u, v);
    exchange(&u, &v);
    if (t % 3 != 0)
      continue;
    printf("step %d\n", t);
    if (t < 6)
      continue;
    if (way == 1)
      break;
    if (way == 2)
      return u[7][9];
    if (way == 3)
      goto done;
    if (way == 4)
      throw std::runtime_error("diverged");
    if (way == 5)
      exit(0);
    if (way == 6)
      std::longjmp(outside, 1);
  }
  printf("%.9g\n", u[5][5]);
done:
  return v[3][4];
}

int main(int argc, char **argv) {
  start();
  atexit(finish);
  try {
    if (setjmp(outside) == 0)
      printf("%.9g\n", run(arg(argc, argv, 1)));
  } catch (const std::exception &) {
    puts("caught");
  }
  finish();
}
