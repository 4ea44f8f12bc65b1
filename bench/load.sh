#!/usr/bin/env bash
# Runs load.py, with its arguments, on the programs that `make build` and `make bench` leave in build/.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=build/bench/venv
if [[ ! -d $venv ]]; then
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet h2==4.3.0
fi
exec "$venv/bin/python" -B bench/load.py "$@"
