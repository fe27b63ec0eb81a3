// This program stands for a Clang 19, and loads the plugin as that would.
// RUN: clang %s -rdynamic -o %t
// RUN: not %t %{build}/lib/libwafer.so 2>&1 | FileCheck %s

// CHECK: error: the wafer plugin was built for Clang 22.1,
// CHECK-SAME: but this is Clang 19.1; compile with wafercc

#include <dlfcn.h>

// NOLINTNEXTLINE(readability-identifier-naming): LLVM's own name.
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) {
  *major = 19;
  *minor = 1;
  *patch = 7;
}

int main(int argc, char **argv) { dlopen(argv[argc - 1], RTLD_NOW); }
