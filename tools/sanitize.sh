#!/usr/bin/env bash
# Runs the CPU tests of the library and the command under ASan and UBSan, in build-sanitized/.
# tools/test.sh installs what it needs. It compiles with the oldest supported GCC where the
# distribution has that, so that checking it takes no build of its own.
#
#   tools/sanitize.sh [--build-only] [CMAKE_OPTION...]
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

build_only=false
if [[ ${1:-} == --build-only ]]; then
  build_only=true
  shift
fi
if command -v g++-11 >/dev/null || apt-cache show g++-11 &>/dev/null; then
  install_packages g++-11
  export CXX=g++-11
fi
cmake --preset sanitized --log-level=WARNING "$@"
cmake --build build-sanitized --parallel "$(nproc)"
if $build_only; then exit; fi

install_python_tools
# The tests on threads take the widest instruction set, so it needs no run on one thread too.
widest=$(build-sanitized/bin/lexrow info | sed -n "s/^instruction set: //p")
GTEST_FILTER="-*/cpu_$widest" ctest --test-dir build-sanitized --output-on-failure --parallel "$(nproc)"
LEXROW=build-sanitized/bin/lexrow LEXROW_SEEDS=2 pytest --quiet --numprocesses "$(nproc)" \
  -m "not unsanitized" tests/cli
