#!/usr/bin/env bash
# Installs what is missing, builds build/bin/lexrow, and sorts a file to standard output.
#
#   tools/run.sh                      sorts corpora/sample.txt
#   tools/run.sh [OPTION...] FILE...  passes its arguments to `lexrow sort`
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
install_htslib
install_rapidgzip
configure
cmake --build "$root/build" --target lexrow_cli </dev/null >&2

if (($# == 0)); then set -- "$root/corpora/sample.txt"; fi
exec "$root/build/bin/lexrow" sort "$@"
