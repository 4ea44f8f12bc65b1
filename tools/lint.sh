#!/usr/bin/env bash
# Runs every linter, and the type checker.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/build/lint
files() { git ls-files -z -- "$@"; }

if [[ ! -x $tools/bin/mypy ]]; then
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 h2==4.3.0
fi
[[ -x $tools/buf/bin/buf ]] || micromamba create --quiet --yes --prefix "$tools/buf" --channel conda-forge buf

files '*.h' '*.cc' '*.proto' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
"$tools/buf/bin/buf" lint
"$tools/bin/ruff" check
"$tools/bin/ruff" format --check
MYPYPATH=core "$tools/bin/mypy" --strict core/generate bench

# The templates of the core are checked as two curves instantiate them, one with a twist and one without.
cmake -S . -B build/tidy -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 -DPAIRING_BUILD_TESTS=ON \
  -DPAIRING_BUILD_BENCHMARKS=ON -DPAIRING_BUILD_FUZZERS=ON -DPAIRING_CURVES="bn254_nogami;bw13_p310"
ninja -C build/tidy -t targets all | grep -oE '^[^/:][^:]*\.h' | xargs ninja --quiet -C build/tidy
run-clang-tidy-19 -quiet -p build/tidy -j "$(nproc)" "^$PWD/(?!build/)|_Avx2\.cc$|nogami_Assembly\.cc$" 2>&1 |
  grep -v -e '^\[' -e 'warnings\? generated' -e '^$' -e '^Running'
exit "${PIPESTATUS[0]}"
