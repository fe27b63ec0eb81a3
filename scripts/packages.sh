# shellcheck shell=bash
# Sourced by the other scripts.

as_root=()
((EUID == 0)) || as_root=(sudo)

# Debian 12 has LLVM 22 among its security updates, which a minimal root does not list.
add_security_archive() {
  local list=/etc/apt/sources.list.d/bookworm-security.list mirror
  # shellcheck disable=SC2016 # apt expands it.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' |
    sed -n 1p)
  if [[ -n $mirror && ! -e $list ]]; then
    echo "Adding Debian's security archive, which has LLVM 22, in $list"
    echo "deb ${mirror%/}-security bookworm-security main" | "${as_root[@]}" tee "$list"
    "${as_root[@]}" apt-get update -qq && apt-cache show clang-22 &>/dev/null && return
    "${as_root[@]}" rm "$list"
  fi
  echo "apt has no clang-22. On Debian 12, add the suite bookworm-security to its sources." >&2
  return 1
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  apt-cache show clang-22 &>/dev/null || add_security_archive
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
