#!/usr/bin/env bash
# Unpacks Debian's AArch64 builds of the libraries that the core's tests use. The system's own packages are not touched.
set -euo pipefail
root=$(realpath -m "$(dirname "$0")/../build/aarch64/libraries")
[[ -d $root/usr ]] && exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$root"
cd "$work"
apt=(apt-get --quiet=2 -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
  -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Dir::State::status=/dev/null)
"${apt[@]}" update
"${apt[@]}" download libgtest-dev libgmock-dev libgmp-dev libssl-dev nlohmann-json3-dev
for package in ./*.deb; do dpkg-deb --extract "$package" "$root"; done
# Only the static libraries are wanted, and these links lead nowhere.
find "$root" -name '*.so' -delete
