#!/usr/bin/env bash
# Checks the named files, or every file: clang-format, clang-tidy, ruff, mypy and shellcheck.
# --quick leaves out clang-tidy, which needs a build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/packages.sh

quick=false
if [[ ${1:-} == --quick ]]; then
  quick=true
  shift
fi

install_packages git clang-format-22 clang-tidy-22 mypy shellcheck python3 python3-numpy

# Debian 12 has no ruff.
tools=$PWD/build/lint-tools
PATH=$PATH:$tools/bin
if ! command -v ruff >/dev/null; then
  rm -rf "$tools"
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools" -c conda-forge ruff
  else
    install_packages python3-venv ca-certificates
    /usr/bin/python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet ruff
  fi
fi

listing=$(git ls-files --cached --others --exclude-standard -- "$@")
native=() units=() python=() typed=() shell=()
while IFS= read -r file; do
  [[ -f $file ]] || continue
  case $file in
  # A test of broken source cannot be parsed, so only its format is checked.
  *.h | test/*/broken-*.c | test/*/broken-*.cpp) native+=("$file") ;;
  *.c | *.cpp) native+=("$file") units+=("$file") ;;
  test/*.py) python+=("$file") ;;
  *.py) python+=("$file") typed+=("$file") ;;
  *.sh) shell+=("$file") ;;
  *) if grep -qsIm1 '^#!/usr/bin/env bash' <(head -n1 "$file"); then shell+=("$file"); fi ;;
  esac
done <<<"$listing"

failed=()
# check LIST COMMAND...: runs the command on the files of the named list, if it has any.
check() {
  local -n files=$1
  shift
  ((${#files[@]} == 0)) || "$@" "${files[@]}" || failed+=("$1")
}

tidy_one() {
  local file=$1 options=(-p build) output
  # Samples and test inputs are not part of the build.
  if ! grep -qF "/$file\"" build/compile_commands.json; then
    options=(-- -I. "-I$(dirname "$file")/../Inputs" -Itest/end-to-end/Inputs
      -isystem build/include -w)
    [[ $file == *.c ]] || options+=(-std=c++23)
    if grep -q '<mpi.h>' "$file"; then
      options+=(-isystem "/usr/include/$(gcc -dumpmachine)/openmpi")
    fi
    if grep -q -e -stdlib=libc++ "$file"; then options+=(-stdlib=libc++); fi
  fi
  output=$(clang-tidy-22 --quiet "$file" "${options[@]}" 2>&1) || {
    echo "$output"
    return 1
  }
}

tidy() {
  export -f tidy_one
  # shellcheck disable=SC2016 # The inner shell expands it.
  printf '%s\0' "$@" | xargs -0 -n1 -P"$(nproc)" bash -c 'tidy_one "$1"' tidy
}

check native clang-format-22 --dry-run -Werror
check python ruff check --quiet
check python ruff format --quiet --diff
check typed /usr/bin/mypy --no-error-summary --cache-dir build/mypy
check shell shellcheck --external-sources
if ! $quick && ((${#units[@]})); then
  # clang-tidy reads the generated and the precompiled headers.
  scripts/build.sh
  check units tidy
fi

if ((${#failed[@]})); then
  echo "Lint failed: ${failed[*]}" >&2
  exit 1
fi
echo "Lint passed"
