#!/usr/bin/env bash
# Installs the packages that are missing, then builds in build/.
# Arguments go to `cmake --build`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/packages.sh

install_packages cmake ninja-build ccache g++ clang-22 lld-22 llvm-22-dev llvm-22-tools \
  libclang-22-dev libclang-cpp22-dev libmlir-22-dev mlir-22-tools libclang-rt-22-dev \
  libomp-22-dev libc++-22-dev libc++abi-22-dev libgtest-dev libgmock-dev libzstd-dev zlib1g-dev \
  python3 python3-numpy libopenmpi-dev openmpi-bin dpkg-dev file git make

[[ -f build/build.ninja ]] || cmake --preset default
cmake --build build --parallel "$(nproc)" "$@"
