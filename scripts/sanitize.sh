#!/usr/bin/env bash
# Runs the suite under ASan and UBSan, or the runtime and the simulator under TSan.
# usage: scripts/sanitize.sh address|thread [LIT-OPTION...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Instrumented frames are large, and the tests of limits recurse deeply.
ulimit -s 65536
lit=(/usr/bin/python3 /usr/lib/llvm-22/bin/lit -sv --no-progress-bar "${@:2}")

build() {
  cmake --preset "$1" >/dev/null
  cmake --build "build-$1" --parallel "$(nproc)" --target "${@:2}"
}

# Clang and the programs that it builds are not instrumented, so the sanitizer is preloaded.
check_addresses() {
  build sanitize all
  local runtime
  runtime=$(clang-22 -print-file-name="libclang_rt.asan-$(uname -m).so")
  "${lit[@]}" --param "preload=$runtime" build-sanitize/test build-sanitize/test/unit
}

# The usual build compiles the programs and their kernels, and the instrumented runtime runs them.
check_threads() {
  scripts/build.sh
  build sanitize-threads wafer_rt RuntimeTests SimulatorTests
  local tree=$PWD/build-sanitize-threads
  ln -sf "$PWD"/build/lib/libwafer_lowering.so "$tree/lib"
  "${lit[@]}" "$tree/test/unit"

  local flags=(-O1 -g1 -fsanitize=thread -Itest/end-to-end/Inputs)
  flags+=(-shared-libsan "-Wl,-rpath,$(clang-22 -print-runtime-dir)")
  build/bin/wafercc++ "${flags[@]}" test/end-to-end/robust/threads.cpp -o "$tree/launches"
  build/bin/wafercc "${flags[@]}" test/end-to-end/interface/simulation.c -o "$tree/simulation"
  rm -rf "$tree/cache"
  export LD_LIBRARY_PATH=$tree/lib WAFER_CACHE=$tree/cache WAFER_STRICT=1 WAFER_THREADS=4
  # TSan cannot see the locks inside Debian's MLIR.
  export TSAN_OPTIONS=ignore_noninstrumented_modules=1
  WAFER_STATS=$tree/stats WAFER_TRACE=$tree/trace "$tree/launches" >/dev/null
  WAFER_VERIFY=1 "$tree/launches" >/dev/null
  WAFER_BLOCK=1x1 "$tree/simulation" 8 >/dev/null
  echo "No race found"
}

case ${1:-} in
address) check_addresses ;;
thread) check_threads ;;
*)
  echo "usage: $0 address|thread [LIT-OPTION...]" >&2
  exit 2
  ;;
esac
