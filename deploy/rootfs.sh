#!/bin/bash
# The Dockerfile's last step: adds to ROOT what the programs in ROOT/usr/bin need in order to run.
# Usage: rootfs.sh ROOT CONDA_PREFIX CONDA_PACKAGE_CACHE
set -euo pipefail
root=$1 prefix=$2 cache=$3

copy() { cp --dereference --parents --recursive "$@" "$root"; }

# For the health check. BusyBox acts as the program that it is named after.
cp /bin/busybox "$root/usr/bin/wget"

libraries=$(ldd "$root"/usr/bin/* | grep -oP '/\S+(?= \(0x)' | xargs realpath --no-symlinks | sort -u)
xargs cp --dereference --parents --target-directory="$root" <<<"$libraries"

# Each package's licence, and its record where vulnerability scanners look for it.
packages=("$prefix"/conda-meta/*.json)
records=$(sed -n "s|^$prefix/\(.*\)|\"\1\"|p" <<<"$libraries" | grep -lF --file=- "${packages[@]}")
mkdir -p "$root/usr/share/doc" "$root/var/lib/dpkg/status.d"
for record in $records; do
  copy "$record"
  package=$(basename "$record" .json)
  find "$cache" -type d -path "*/$package/info/licenses" -exec cp -r {} "$root/usr/share/doc/$package" ';'
done
for package in busybox libc6; do
  dpkg --status "$package" >"$root/var/lib/dpkg/status.d/$package"
  copy "/usr/share/doc/$package/copyright"
done
copy /etc/os-release
