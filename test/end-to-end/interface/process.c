// A launch works whatever the program has done to its process.

// RUN: rm -rf %t && mkdir %t && cd %t && wafercc %s -o program
// RUN: clang %s -o plain
// DEFINE: %{run} = env WAFER_STRICT=1 WAFER_CACHE=/dev/null timeout 300

// It has changed its directory, and found the runtime by a relative path.
// RUN: ln -s %{build}/lib lib && ./plain directory > expected
// RUN: %{run} env LD_LIBRARY_PATH=lib ./program directory | diff expected -

// Its locale has a decimal comma.
// RUN: printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n' > numbers
// RUN: localedef --force --inputfile=numbers ./comma 2> /dev/null; test -d comma
// RUN: %{run} env LOCPATH=%t LC_ALL= LC_NUMERIC=comma WAFER_TRACE=trace \
// RUN:   ./program locale | grep -x '[0-9]*,[0-9]*'
// RUN: %{python} %{source}/test/simulator/tool/Inputs/print_trace.py trace

// It has forked, and both processes go on with one kernel.
// RUN: ./plain fork > expected
// RUN: %{run} ./program fork | diff expected -
// RUN: %{run} env WAFER_BACKEND=sdk PATH=%{build}/sdk/bin:/usr/bin:/bin \
// RUN:   ./program fork | diff expected -

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static float u[12], v[12];

static void sweep(int n) {
#pragma wafer stencil
  for (int x = 1; x < n; ++x)
    v[x] = 0.5f * (u[x - 1] + u[x]);
  printf("%.2f\n", v[n - 1]);
  fflush(stdout);
}

static void sweepMore(void) { sweep(11); }

int main(int argc, char **argv) {
  for (int x = 0; x < 12; ++x)
    u[x] = (float)(x * x);
  if (!strcmp(argv[1], "directory") && chdir("/"))
    return 1;
  if (!strcmp(argv[1], "locale"))
    setlocale(LC_NUMERIC, "");
  if (!strcmp(argv[1], "exit"))
    atexit(sweepMore);
  sweep(10);
  if (!strcmp(argv[1], "fork")) {
    if (fork() == 0)
      u[9] = 7;
    else
      wait(NULL);
    sweep(10);
  }
}
