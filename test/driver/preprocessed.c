// Preprocessing expands a clause's macros, and keeps the numbers of lines.
// RUN: wafercc -E %s -o %t.i && FileCheck %s < %t.i
// RUN: wafercc -fsyntax-only -Rpass=wafer %t.i 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PLAN

#define CELLS 4
#define STENCIL _Pragma("wafer stencil block(CELLS, 1)")
float a[16], b[16];

void twice(void) {
  // CHECK: #pragma wafer stencil name({{.*}}) block(4, 1)
#pragma wafer stencil name(a_name_that_is_long_enough_for_a_continuation_line) \
    block(CELLS, 1)
  for (int i = 1; i < 16; ++i)
    // PLAN: preprocessed.c:[[#@LINE+1]]:{{.*}} remark: sweep
    a[i] = b[i] + b[i - 1];

  // CHECK: #pragma wafer stencil block(4, 1)
  STENCIL
  for (int i = 1; i < 16; ++i)
    // PLAN: preprocessed.c:[[#@LINE+1]]:{{.*}} remark: sweep
    b[i] = a[i] + a[i - 1];
}
