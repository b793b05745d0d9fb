#!/usr/bin/env bash
# Downloads real data from Debian's or Ubuntu's packages, without installing them, and unpacks it
# into corpora/real/, or into the folder given. corpora/README.md lists the files.
set -euo pipefail
mkdir -p "${1:-$(dirname "$0")/real}"
target=$(cd "${1:-$(dirname "$0")/real}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

apt-get download wpolish wamerican-insane dict-gcide ragout-examples bowtie2-examples
for package in *.deb; do dpkg-deb --extract "$package" .; done

# Word lists come sorted. The seed makes every copy of the shuffled list the same.
shuffled() {
  python3 -c 'import random, sys
lines = sys.stdin.buffer.readlines()
random.Random(1).shuffle(lines)
sys.stdout.buffer.writelines(lines)' <"$1"
}
shuffled usr/share/dict/polish >"$target/polish.txt"
shuffled usr/share/dict/american-english-insane >"$target/english.txt"
zcat usr/share/dictd/gcide.dict.dz >"$target/gcide-lines.txt"
LC_ALL=C tr -cs 'A-Za-z' '\n' <"$target/gcide-lines.txt" >"$target/gcide-words.txt"
zcat usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz >"$target/ecoli.fasta"
cp usr/share/doc/bowtie2/examples/reads/{reads_1,reads_2,longreads}.fq.gz "$target"

ls -l "$target"
