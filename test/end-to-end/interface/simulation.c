// What the environment can ask of the simulator, for a whole program.

// RUN: rm -rf %t && mkdir %t && cd %t && wafercc -O1 %s -o program
// DEFINE: %{run} = env WAFER_STRICT=1 WAFER_BLOCK=1x1

// Threads and tracing change no bit and no count.
// RUN: %{run} WAFER_THREADS=1 WAFER_STATS=1.json WAFER_VERIFY=1 ./program 6
// RUN: %{run} WAFER_THREADS=1 ./program 6 > one
// RUN: %{run} WAFER_THREADS=3 WAFER_STATS=3.json ./program 6 | diff - one
// RUN: %{run} WAFER_TRACE=trace WAFER_TRACE_PES=2,3 WAFER_STATS=traced.json \
// RUN:   ./program 6 | diff - one
// RUN: diff 1.json 3.json && diff 1.json traced.json
// RUN: %{python} %{source}/test/simulator/tool/Inputs/print_trace.py trace \
// RUN:   | FileCheck %s --check-prefix=TRACE
// TRACE-DAG: damp PE (2, 3) | core | run
// TRACE-DAG: damp PE (2, 3) | {{.*}} to colour
// TRACE-DAG: damp PE (2, 3) | host transfers | read

// RUN: not %{run} WAFER_MAX_CYCLES=1000 ./program 6 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CYCLES --implicit-check-not=sum
// CYCLES: error: kernel 'damp' {{.*}} still running after 1000 cycles

// RUN: not %{run} WAFER_STATS=/dev/full ./program 6 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FULL --implicit-check-not=sum
// FULL: error: {{.*}} cannot write '/dev/full': No space left on device

// A line that does not fit is taken back.
// RUN: head -c 500 /dev/zero > short.json
// RUN: not %{run} WAFER_STATS=short.json prlimit --fsize=512 ./program 6 2>&1 \
// RUN:   | grep "WAFER_STATS: cannot write"
// RUN: wc -c < short.json | grep -x 500

#include <stdio.h>
#include <stdlib.h>

enum { Height = 200 };

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  float (*u)[n][Height] = malloc(n * sizeof *u);
  float (*v)[n][Height] = calloc(n, sizeof *v);
  for (int cell = 0; cell < n * n * Height; ++cell)
    ((float *)u)[cell] = cell % 13;
#pragma wafer stencil name(damp)
  for (int t = 0; t < 3; ++t) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        for (int k = 0; k < Height; ++k)
          v[i][j][k] = (u[i - 1][j][k] + u[i][j + 1][k]) / (1 + u[i][j][k]);
    float (*old)[n][Height] = u;
    u = v;
    v = old;
  }
  double sum = 0;
  for (int cell = 0; cell < n * n * Height; ++cell)
    sum += ((float *)u)[cell] * (double)cell;
  printf("sum %a\n", sum);
  free(u);
  free(v);
}
