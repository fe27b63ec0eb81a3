#!/usr/bin/env bash
# Compiles this kernel with the Cerebras SDK and runs it: on the SDK's simulator, or on a system
# with --cmaddr HOST:PORT. Arguments go to run.py (see its --help). Paths in them are relative to
# this folder, which is all that the SDK's container can see.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

for tool in cslc cs_python; do
  if ! command -v "$tool" >/dev/null; then
    echo "commands.sh: $tool is not on PATH; add the directory of the Cerebras SDK" >&2
    exit 1
  fi
done

flags=(@SIMULATOR_FLAGS@)
for argument in "$@"; do
  if [[ $argument == --cmaddr || $argument == --cmaddr=* ]]; then
    flags=(@SYSTEM_FLAGS@)
  fi
done

cslc layout.csl "${flags[@]}" -o out
cs_python run.py --name out "$@"
