#!/usr/bin/env bash
# Downloads real data from Debian's or Ubuntu's packages, without installing them, and unpacks it
# into corpora/real/, or into the folder given. corpora/README.md lists the files.
set -euo pipefail
mkdir -p "${1:-$(dirname "$0")/real}"
target=$(cd "${1:-$(dirname "$0")/real}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

apt-get download wpolish dict-gcide ragout-examples
for package in *.deb; do dpkg-deb --extract "$package" .; done

# The list comes sorted. The seed makes every copy of the shuffled list the same.
python3 -c 'import random, sys
lines = sys.stdin.buffer.readlines()
random.Random(1).shuffle(lines)
sys.stdout.buffer.writelines(lines)' <usr/share/dict/polish >"$target/polish.txt"
zcat usr/share/dictd/gcide.dict.dz >"$target/gcide-lines.txt"
LC_ALL=C tr -cs 'A-Za-z' '\n' <"$target/gcide-lines.txt" >"$target/gcide-words.txt"
mkdir -p "$target/genomes"
for genome in usr/share/doc/ragout/examples/*/references/*.gz; do
  zcat "$genome" >"$target/genomes/$(basename "$genome" .gz)"
done

ls -l "$target"
