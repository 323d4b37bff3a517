#!/usr/bin/env bash
# Sets ONNX Runtime up from the system's packages, or else from conda-forge in .cache/onnxruntime.
# faultgrid works without it, so this says what it could not do and still succeeds.
set -euo pipefail
cd "$(dirname "$0")/.."

prefix=$PWD/.cache/onnxruntime
[[ ! -e $prefix/lib/libonnxruntime.so ]] || exit 0
! pkg-config --exists libonnxruntime || exit 0

if apt-cache show libonnxruntime-dev >/dev/null 2>&1; then
  exec deploy/install-dependencies.sh libonnxruntime-dev
fi

if conda=$(type -P micromamba || type -P mamba || type -P conda); then
  echo "Installing ONNX Runtime from conda-forge into $prefix" >&2
  # Later builds need a newer C++ library than Debian 12 has.
  "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    'onnxruntime-cpp=1.20.1=*cpu' >/dev/null && exit 0
fi
echo "ONNX Runtime is not set up, so tests are suggested without embeddings." \
  "It needs the package libonnxruntime-dev, or micromamba or conda with conda-forge." >&2
