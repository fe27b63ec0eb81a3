// Names that are keywords in CSL or Python, or not ASCII, and a loop that is an
// if's only statement.

// RUN: %{compare}

#include "case.h"
static float task[40], color[40], température[40];

int main(int argc, char **) {
  fill(task, 40, 1);
  fill(température, 40, 2);
  float comptime = 1e-30f * argc, lambda = 1e30f, param = -0.5f;
  if (argc == 1)
#pragma wafer stencil
    for (int var = 1; var < 39; ++var)
      color[var] =
          comptime * lambda * task[var - 1] + param * température[var + 1];
  else
    puts("the else belongs to the if");
  dump("color", color, 40);
}
