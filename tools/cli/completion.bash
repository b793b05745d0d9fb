# shellcheck shell=bash
# Completes the commands, actions and options that lexrow's --help lists, and otherwise file names.

_lexrow() {
  local depth=1 listed='s/^  ([a-z][a-z-]*) .*/\1/p' names
  if [[ ${COMP_WORDS[1]} == kmer-table ]]; then depth=2; fi
  if ((depth >= COMP_CWORD)); then depth=$((COMP_CWORD - 1)); fi
  if [[ $2 == -* ]]; then listed='s/^  (-. \[ )?(--[a-z0-9-]+).*/\2/p'; fi
  names=$("${1/#\~/$HOME}" "${COMP_WORDS[@]:1:depth}" --help 2>/dev/null | sed -nE "$listed")
  mapfile -t COMPREPLY < <(compgen -W "$names" -- "$2")
}

complete -o default -F _lexrow lexrow
