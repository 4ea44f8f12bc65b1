#!/bin/bash
# Builds the container image, with Docker if an engine answers and else with Buildah.
# Usage: [IMAGE=pairingd] [BUILDER=docker|buildah] image.sh [OPTION...], as in --build-arg PAIRING_CURVES=bls12_381
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -z ${BUILDER:-} ]]; then
  if docker info &>/dev/null; then
    BUILDER=docker
  elif command -v buildah >/dev/null; then
    BUILDER=buildah
  else
    echo "image.sh: found neither a running Docker engine nor buildah" >&2
    exit 1
  fi
fi

# Buildah's default format, OCI, has no place for a health check.
export BUILDAH_FORMAT=docker
exec "$BUILDER" build --tag "${IMAGE:-pairingd}" "$@" .
