#!/bin/bash
# Builds the image and tests the server inside it. It pulls no image and needs no engine, but needs root and micromamba.
# Usage: [PAIRING_CURVES=all] [JOBS=N] image.sh BUILD_DIR
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(realpath -m "${1:?usage: image.sh BUILD_DIR}/image")
"$here/../../tools/packages.sh" image

# A store of its own, with a driver that needs nothing of the kernel.
mkdir -p "$work"
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s"\nrunroot = "%s"\n' "$work/store" "$work/run" >"$work/storage.conf"
export CONTAINERS_STORAGE_CONF=$work/storage.conf BUILDAH_ISOLATION=chroot

# One image stands in for both of the public ones. It trusts the authorities that this machine trusts.
base=localhost/pairingd-test-base
if ! buildah inspect --type image "$base" &>/dev/null; then
  [[ -f $work/base.tar ]] || mmdebstrap --quiet --variant=minbase bookworm "$work/base.tar"
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$work/base.tar" /
  buildah copy --quiet "$container" "$(command -v micromamba)" /usr/bin/micromamba
  buildah copy --quiet "$container" /etc/ssl/certs/ca-certificates.crt /etc/host-authorities.pem
  buildah config --env MAMBA_SSL_VERIFY=/etc/host-authorities.pem "$container"
  buildah commit --quiet --rm "$container" "$base"
fi

image=localhost/pairingd-test
BUILDER=buildah IMAGE=$image "$here/../../deploy/image.sh" --pull-never \
  --build-arg BASE="$base" --build-arg MICROMAMBA="$base" \
  --build-arg PAIRING_CURVES="${PAIRING_CURVES:-all}" --build-arg JOBS="${JOBS:-}"
trap 'buildah rmi "$image" >/dev/null' EXIT

# In a network of its own, the server can listen where the image tells it to and still be out of anyone's reach.
unshare --net "$here/image_checks.sh" "$image"
