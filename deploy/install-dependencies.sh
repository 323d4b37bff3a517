#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing, and says which.
# Usage: install-dependencies.sh [PACKAGE...]   (more packages than those that the build needs)
set -euo pipefail

packages=(
  build-essential ccache cmake mold ninja-build pkg-config
  libabsl-dev libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
  librocksdb-dev libssl-dev
  libboost-dev libeigen3-dev libhwy-dev libxgboost-dev
  libcsv-dev libfast-float-dev nlohmann-json3-dev libstemmer-dev libutf8proc-dev
  libcpp-httplib-dev libcurl4-openssl-dev
  libcli11-dev
  libarchive-dev libpugixml-dev libsimdjson-dev libsqlite3-dev
  libgmock-dev libgtest-dev python3-pytest python3-pytest-cov lcov
  "$@"
)

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. The build needs the equivalents of: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null || true)
  grep -qx installed <<<"$status" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
echo "Installing${as_root:+ with sudo}: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}"
