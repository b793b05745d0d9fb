#!/usr/bin/env bash
# Runs the CPU tests of the library and the command under ASan and UBSan, in build-sanitized/.
# tools/test.sh installs what it needs.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

install_python_tools
cmake --preset sanitized --log-level=WARNING "$@"
cmake --build build-sanitized --parallel "$(nproc)"

ctest --test-dir build-sanitized --output-on-failure --parallel "$(nproc)"
LEXROW=build-sanitized/bin/lexrow LEXROW_SEEDS=2 pytest --quiet -m "not unsanitized" tests/cli
