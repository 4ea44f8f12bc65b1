#!/bin/bash
# Installs a finished build into a scratch prefix, and computes a pairing through each thing that was installed.
# Usage: run.sh BUILD_DIR
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=$(realpath "${1:?usage: run.sh BUILD_DIR}")
scratch=$(mktemp -d)
server=""
trap '[[ -z $server ]] || kill "$server"; wait; rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# Moved afterwards, as the files of a package are.
prefix=$scratch/prefix
cmake --install "$build" --prefix "$scratch/staged" >/dev/null
mv "$scratch/staged" "$prefix"
if grep -rF --include='*.cmake' -e "$build" -e "$(cached CMAKE_HOME_DIRECTORY)/" "$prefix"; then
  fail "the package refers to the source or build tree"
fi
diff -r "$here/../../proto/pairing" "$prefix/share/pairingd/proto/pairing"

mkfifo "$scratch/log"
"$prefix/bin/pairingd" --listen=127.0.0.1:0 --metrics_listen=127.0.0.1:0 2>"$scratch/log" &
server=$!
exec {log}<"$scratch/log"
read -r -t 60 -u "$log" line
[[ $line =~ event=serving.*\ listen=([0-9.:]+) ]] || fail "the server did not start: $line"
address=${BASH_REMATCH[1]}

curve=$("$prefix/bin/pairing" curves --server="$address" --json | python3 -c '
import json, sys
print(json.load(sys.stdin)["curves"][0]["name"])')
read -r g1 g2 gt < <(python3 -c '
import json, sys
print("{g1} {g2} {gt}".format(**json.load(sys.stdin)["pairings"][0]))' <"$here/../vectors/$curve.json")

expect_pairing() {
  local name=$1
  shift
  [[ $("$@") == "$gt" ]] || fail "$name gave a wrong pairing"
  echo "Right answer from $name"
}

build_outside() {
  local part=$1
  shift
  cmake -S "$here/project" -B "$scratch/$part" -G Ninja --log-level=WARNING --no-warn-unused-cli -DPART="$part" "$@" \
    -DCMAKE_PREFIX_PATH="$prefix;$(cached CMAKE_PREFIX_PATH)" -DCMAKE_CXX_COMPILER="$(cached CMAKE_CXX_COMPILER)" \
    -DCMAKE_EXE_LINKER_FLAGS="$(cached CMAKE_EXE_LINKER_FLAGS)"
  cmake --build "$scratch/$part"
}

expect_pairing pairing "$prefix/bin/pairing" pair --server="$address" --curve="$curve" "$g1" "$g2"
"$prefix/bin/pairing-load" --server="$address" --curve="$curve" --count=3 >/dev/null

build_outside core -DCMAKE_DISABLE_FIND_PACKAGE_{gRPC,Protobuf,absl}=TRUE
expect_pairing pairingd::core "$scratch/core/pair" "$curve" "$g1" "$g2"

build_outside client
expect_pairing pairingd::client "$scratch/client/pair" "$curve" "$g1" "$g2" "$address"
