#!/usr/bin/env bash
# Builds, then runs every test. Arguments go to lit, for example --filter=Tensorize.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/packages.sh

scripts/build.sh
install_packages chromium
results=build/test/results.json
rm -f "$results"
status=0
/usr/bin/python3 /usr/lib/llvm-22/bin/lit -sv --no-progress-bar -o "$results" "$@" \
  build/test build/test/unit || status=$?
/usr/bin/python3 scripts/count_results.py "$results"
exit "$status"
