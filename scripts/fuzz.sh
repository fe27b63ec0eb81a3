#!/usr/bin/env bash
# Runs a libFuzzer target under ASan and UBSan. Further arguments go to libFuzzer.
# usage: scripts/fuzz.sh csl|clauses|manifest [SECONDS [OPTION...]]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

target=${1:-}
seeds=test/libfuzzer/Inputs/$target
if [[ -z $target || ! -d $seeds ]]; then
  echo "usage: $0 csl|clauses|manifest [SECONDS [OPTION...]]" >&2
  exit 2
fi
cmake --preset fuzz >/dev/null
cmake --build build-fuzz --parallel "$(nproc)" --target "fuzz-$target"

found=build-fuzz/found/$target
mkdir -p "$found/corpus"
build-fuzz/test/libfuzzer/bin/"fuzz-$target" "$found/corpus" "$seeds" -artifact_prefix="$found/" \
  -max_total_time="${2:-120}" -timeout=10 -rss_limit_mb=2048 -close_fd_mask=2 "${@:3}"
