#!/usr/bin/env bash
# Builds, compiles a sample with the plugin, runs it on the simulator, and checks it against the
# host loop. An argument names another file of samples/, such as seismic.cpp.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

sample=samples/${1:-jacobi.cpp}
if [[ ! -f $sample || $sample != *.c && $sample != *.cpp ]]; then
  echo "demo.sh: there is no sample $sample; choose from: $(cd samples && echo *.c*)" >&2
  exit 1
fi
if [[ $sample == samples/mpi_* ]]; then
  echo "demo.sh: $sample needs MPI; docs/mpi.md says how to run it" >&2
  exit 1
fi
name=$(basename "${sample%.*}")
compiler=build/bin/wafercc++
[[ $sample == *.cpp ]] || compiler=build/bin/wafercc
out=build/demo

show() {
  echo
  echo "\$ $*"
  env "$@"
}

scripts/build.sh
mkdir -p "$out"
rm -f "$out/$name.stats"
show "$compiler" -O2 "$sample" -o "$out/$name" -lm
printf '\n$ cd %s\n' "$out"
(cd "$out" && show WAFER_BACKEND=sim WAFER_STRICT=1 WAFER_VERIFY=1 WAFER_EMIT=csl \
  WAFER_STATS="$name.stats" "./$name")

echo
echo "Every cell matches the host loop."
/usr/bin/python3 scripts/summarize_stats.py "$out/$name.stats"
echo "The CSL is in $out/csl/$name:"
(cd "$out/csl/$name" && wc -l -- *.csl)
