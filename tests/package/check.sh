#!/usr/bin/env bash
# Uses lexrow in every way that it is shipped, from a folder outside the checkout.
#
#   tests/package/check.sh [installed] [archives] [fetched] [wheel]     (by default all four)
#
# The first two take the finished build/, or LEXROW_BUILD. The others compile the last commit again,
# without CUDA, and with the other supported compilers: `fetched` the library and the command with
# clang 19, and `wheel` the library and the binding with GCC 11. They take the build type None,
# which leaves out the optimiser, and LEXROW_UNITY. `fetched` is also the build for ThreadSanitizer.
set -euo pipefail
source "$(dirname "$0")/../../tools/setup.sh"
build=$(realpath "${LEXROW_BUILD:-$root/build}")
commit=$(git -C "$root" rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

expect() { diff <(printf '%s\n' "${@:2}") <("$1"); }
expect_fruit() { expect "$1" apple lemon mango peach; }

check_command() {
  "$1" sort "$root/corpora/sample.txt" | cmp - <(LC_ALL=C sort "$root/corpora/sample.txt")
}

check_kmer_file() {
  printf '@read\nAAAAAAAAAAAAAAAAAAAAAAC\n+\nIIIIIIIIIIIIIIIIIIIIIII\n' | gzip >read.fq.gz
  diff <(printf '2 distinct\n2 of A alone\n') <("$1" table.kff read.fq.gz)
}

# Each command on several threads, with input that is just large enough to be shared and to spill.
# A race that ThreadSanitizer finds makes the exit status 66.
check_threads() {
  local shared=(--threads 4 -S 16M -T .)
  awk 'BEGIN { for (i = 0; i < 150000; ++i) print int(rand() * 9999) "," int(rand() * 99) ",7" }' >t.csv
  awk 'BEGIN { for (i = 0; i < 6000; ++i) { printf ">r\n"
    for (j = 0; j < 150; ++j) printf "%s", substr("ACGT", int(rand() * 4) + 1, 1); print "" } }' >r.fa
  gzip -k t.csv r.fa
  "$1" sort --threads 4 t.csv.gz | cmp - <(LC_ALL=C sort t.csv)
  "$1" sort --threads 4 -S 2M -T . -s -t, -k2,2n t.csv | cmp - <(LC_ALL=C sort -s -t, -k2,2n t.csv)
  "$1" rows "${shared[@]}" t.csv | cmp - <("$1" rows --threads 1 t.csv)
  "$1" kmers "${shared[@]}" -k 21 r.fa.gz -o r.kff
  "$1" kmer-table union "${shared[@]}" r.kff r.kff -o twice.kff
}

# check_consumer FOLDER CMAKE_OPTION...
check_consumer() {
  mkdir "$1"
  cp -r "$root/tests/package/CMakeLists.txt" "$root/examples" "$1"
  cmake -S "$1" -B "$1/build" -G Ninja --log-level=WARNING --no-warn-unused-cli "${@:2}" \
    -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON
  cmake --build "$1/build"
  expect_fruit "$1/build/examples/example_ptr_array"
  expect_fruit "$1/build/through_shared"
  expect "$1/build/examples/example_lines" city,price Oslo,12 '"Rome",10' Rome,9.5
  expect "$1/build/examples/example_strings" apple lemon mango peach fig pear
  expect "$1/build/examples/example_word_index" "fig: 1 4" kiwi: "apple: 2"
  expect "$1/build/examples/example_kmers" "AAA 2" "ACG 3" "GTA 2"
}

installed() {
  cmake --install "$build" --prefix "$work/first" >/dev/null
  mv first moved
  check_command moved/bin/lexrow
  test -s moved/share/man/man1/lexrow-sort.1
  test -s moved/share/bash-completion/completions/lexrow
  if grep -rF -e "$root" -e "$work" -e /cuda --include='*.cmake' --include='*.pc' moved; then
    echo "The installed files name a folder of this machine." >&2
    return 1
  fi
  check_consumer found -DCMAKE_PREFIX_PATH="$work/moved"
  check_kmer_file found/build/examples/example_kmer_file

  local folder flags
  folder=$(dirname "$(find "$work/moved" -name lexrow.pc)")
  read -ra flags <<<"$(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs lexrow)"
  g++ -std=c++20 -fPIC -c "$root/examples/ptr_array.cpp" "${flags[0]}"
  g++ ptr_array.o "${flags[@]}" -o program
  g++ ptr_array.o "${flags[@]}" -shared -Wl,--no-undefined -o shared.so
  expect_fruit ./program
  read -ra flags <<<"$(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs lexrow-io)"
  g++ -std=c++20 "$root/examples/kmer_file.cpp" "${flags[@]}" -o kmer_file
  check_kmer_file ./kmer_file
}

archives() {
  install_packages dpkg-dev file
  cpack --config "$build/CPackConfig.cmake" -B packages
  dpkg-deb --field packages/lexrow_*.deb Depends | grep libisal
  dpkg-deb --extract packages/lexrow_*.deb deb
  mkdir tarball
  tar -xf packages/lexrow-*.tar.gz -C tarball --strip-components=1
  diff -r deb/usr tarball
  test -f tarball/include/lexrow/lexrow.hpp
  check_command tarball/bin/lexrow
}

fetched() {
  install_packages clang-19 libclang-rt-19-dev
  check_consumer fetching -DLEXROW_URL="file://$root" -DLEXROW_COMMIT="$commit" -DLEXROW_CUDA=OFF \
    -DCMAKE_CXX_COMPILER=clang++-19 -DLEXROW_WERROR=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS=-fsanitize=thread -DLEXROW_PRECOMPILE=ON -DLEXROW_UNITY=ON
  cmake fetching/build --log-level=WARNING -DLEXROW_BUILD_CLI=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_Boost=OFF
  cmake --build fetching/build
  check_command fetching/build/_deps/lexrow-build/tools/cli/lexrow
  check_threads fetching/build/_deps/lexrow-build/tools/cli/lexrow
}

wheel() {
  install_packages g++-11
  python3 -m venv venv
  local pip=(venv/bin/pip --quiet --disable-pip-version-check)
  CXX=g++-11 SKBUILD_CMAKE_BUILD_TYPE=None \
    SKBUILD_CMAKE_DEFINE="LEXROW_CUDA=OFF;LEXROW_PRECOMPILE=ON;LEXROW_UNITY=ON" \
    "${pip[@]}" wheel --no-deps --wheel-dir wheels "git+file://$root@$commit"
  "${pip[@]}" install wheels/lexrow-*.whl
  printf '>read\nACGTACG\n' | gzip >read.fa.gz
  venv/bin/python - <<'PYTHON'
from importlib import metadata, resources

import lexrow

assert lexrow.sort(["pear", "fig"]) == ["fig", "pear"]
assert lexrow.count_kmers("read.fa.gz", k=3).counts.tolist() == [3, 2]
assert lexrow.__version__ == metadata.version("lexrow")
assert resources.files(lexrow).joinpath("py.typed").is_file()
PYTHON
}

if (($# == 0)); then set -- installed archives fetched wheel; fi
for way in "$@"; do
  "$way"
  echo "$way: passed"
done
