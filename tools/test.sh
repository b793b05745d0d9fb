#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests of the library, the command and the Python
# package. Arguments go to CMake. Tests that need a GPU are skipped without one, unless
# LEXROW_REQUIRE_GPU is set.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

oracle_packages=(locales kmc jellyfish bowtie2-examples ragout-examples zstd xz-utils groff-base)
install_packages "${build_packages[@]}" libgtest-dev python3-dev "${oracle_packages[@]}"
install_htslib
install_rapidgzip
install_python_tools
configure -DLEXROW_BUILD_TESTS=ON -DLEXROW_BUILD_PYTHON=ON \
  -DPython_EXECUTABLE="$root/build/venv/bin/python" "$@"
cmake --build build

ctest --test-dir build --output-on-failure --parallel "$(nproc)"
pytest --quiet --numprocesses "$(nproc)"
