#!/usr/bin/env bash
# Checks the format and the lint of all code, and outside tests/ its includes and Python types.
# clang-tidy sees the files that build/ is configured for; .ci/run configures it for all of them.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages clang-format-19 clang-tidy-22 libomp-22-dev  # IPS⁴o includes omp.h.
install_python_tools

sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

sources '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format-19 --dry-run --Werror
sources '*.cpp' '*.hpp' '*.cu' '*.cuh' ':!tests' | xargs -0 python tools/layers.py
ruff format --check .
ruff check .
sources '*.py' ':!tests' | xargs -0 mypy
python tools/tidy.py build
