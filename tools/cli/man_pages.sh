#!/usr/bin/env bash
# Turns the --help of lexrow, and of each command and action that it lists, into a man page.
#
#   tools/cli/man_pages.sh LEXROW FOLDER
set -euo pipefail
lexrow=$1 folder=$2

to_roff() {
  sed -E 's/^  (-.) \[ (--[^ ]*) \]/  \1, \2/; s/\\/\\e/g; s/-/\\-/g; s/'\''/\\(aq/g' | awk '
    sub(/^Usage: /, "") { print ".SH SYNOPSIS\n" $0 "\n.SH DESCRIPTION"; getline; next }
    /^$/ { gap = 1; next }
    /^[A-Z][A-Za-z ]*:$/ { print ".SH " toupper(substr($0, 1, length - 1)); gap = 0; next }
    sub(/^   +/, "") { print "\\&" $0; next }
    sub(/^  /, "") { sub(/  +|$/, "\\fR\n\\\\\\&"); print ".TP\n\\fB" $0; in_list = 1; next }
    { if (gap) print in_list ? ".SH NOTES" : ".PP"; print "\\&" $0; gap = in_list = 0 }'
}

# page SUMMARY [COMMAND [ACTION]]
page() {
  local name help word summary
  name=$(IFS=- && words=(lexrow "${@:2}") && echo "${words[*]}")
  help=$("$lexrow" "${@:2}" --help)
  cat >"$folder/$name.1" <<ROFF
.TH ${name^^} 1 "" "$("$lexrow" --version)"
.nh
.ad l
.SH NAME
$name \\- ${1,}
$(to_roff <<<"$help")
.SH SEE ALSO
The manual and its cookbook are installed in \\fIshare/doc/lexrow/docs\\fR.
ROFF
  sed -nE 's/^  ([a-z][a-z-]*).*  /\1 /p' <<<"$help" | while read -r word summary; do
    page "$summary" "${@:2}" "$word"
  done
}

mkdir -p "$folder"
page "sort strings, the rows of matrices and k-mers, on the GPU or the CPU"
