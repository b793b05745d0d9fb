#!/usr/bin/env bash
# Runs the CPU tests of the library and the command under ASan and UBSan, in build-sanitized/.
# tools/test.sh installs what it needs. It compiles with the oldest supported GCC where the
# distribution has that, so that checking it takes no build of its own.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

install_python_tools
if apt-cache show g++-11 &>/dev/null; then
  install_packages g++-11
  export CXX=g++-11
fi
cmake --preset sanitized --log-level=WARNING "$@"
cmake --build build-sanitized --parallel "$(nproc)"

# The tests on threads take the widest instruction set, so it needs no run on one thread too.
widest=$(build-sanitized/bin/lexrow info | sed -n "s/^instruction set: //p")
GTEST_FILTER="-*/cpu_$widest" ctest --test-dir build-sanitized --output-on-failure --parallel "$(nproc)"
LEXROW=build-sanitized/bin/lexrow LEXROW_SEEDS=2 pytest --quiet --numprocesses "$(nproc)" \
  -m "not unsanitized" tests/cli
