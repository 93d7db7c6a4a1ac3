# shellcheck shell=bash
# Sourced by every tool. Installs pinned dependencies on demand, inside the checkout.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
toolchain=$root/.prefix/toolchain
export PATH=$toolchain/bin:$PATH

# Whether the stamp file $2 is a copy of the list $1.
is_installed() { cmp -s "$1" "$2"; }

# alone NAME COMMAND...: tools that were started together take turns at it.
alone() {
  mkdir -p "$root/.prefix"
  { flock 9 && "${@:2}" 9>&-; } 9>"$root/.prefix/$1.lock"
}

# install_conda NAME [FINISH]: the packages of deps/NAME.txt, into .prefix/NAME.
install_conda() { alone "$1" create_prefix "$@"; }

create_prefix() {
  local list=$root/deps/$1.txt prefix=$root/.prefix/$1 installer
  is_installed "$list" "$prefix/installed.txt" && return
  if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "gyre installs its compiler and libraries with micromamba, mamba or conda, and none is" \
      "on PATH. To get micromamba (one file, no root), see" \
      "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 1
  fi
  echo "Installing the packages of deps/$1.txt into .prefix/$1" >&2
  rm -rf "$prefix"
  "$installer" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
    --file "$list" >&2
  "${2:-true}"
  cp "$list" "$prefix/installed.txt"
}

bind_symbols() {
  local library
  for library in libnode.so.147 libcares.so.2 libsimdutf.so.33 libsqlite3.so.0 libz-ng.so.2 \
    libzstd.so.1; do
    node "$root/tools/lib/bind-symbols.mjs" "$toolchain/lib/$library"
  done
}

install_toolchain() { install_conda toolchain bind_symbols; }

# install_npm DIR: the packages of DIR's lock file.
install_npm() { alone npm fetch_packages "$1"; }

fetch_packages() {
  local lock=$1/package-lock.json stamp=$1/node_modules/.installed.json
  is_installed "$lock" "$stamp" && return
  install_toolchain
  echo "Installing the npm packages of ${1#"$root"/}" >&2
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund >&2)
  cp "$lock" "$stamp"
}
