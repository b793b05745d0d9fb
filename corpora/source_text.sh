#!/usr/bin/env bash
# Makes real text from this machine's Python sources, in corpora/real/ or in the folder given.
# corpora/README.md lists the files.
set -eu
export LC_ALL=C
mkdir -p "${1:-$(dirname "$0")/real}"
cd "${1:-$(dirname "$0")/real}"
sources() { find /usr /opt -name '*.py' -type f -print0 | sort -z; }

sources | xargs -0 cat >code-lines.txt
sources | xargs -0 grep -Han '' | shuf --random-source=code-lines.txt >grep-lines.txt &
tr -cs 'A-Za-z0-9_' '\n' <code-lines.txt | head -30000000 >tokens
paste -d ' ' tokens <(tail -n+2 tokens) <(tail -n+3 tokens) <(tail -n+4 tokens) <(tail -n+5 tokens) \
  >5-grams.txt
wait
rm tokens
