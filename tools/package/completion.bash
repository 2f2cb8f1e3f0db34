# shellcheck shell=bash
# Bash completion for aivsim. The words come from the program itself; where there are none, bash offers files.
_aivsim() {
  local program=$1 current=$2 previous=$3 words command=() word
  # The words before the first flag or file.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    "$program" --help | grep -qF "aivsim ${command[*]}${command[*]:+ }$word " || break
    command+=("$word")
  done
  if [[ $current == -* ]]; then
    words=$("$program" "${command[@]}" --help 2>/dev/null | grep -oE -e '--[a-z][a-z-]+')
  elif [[ $previous == --config ]]; then
    words=$("$program" list configs | cut -d ' ' -f 1)
  elif [[ $previous == --set ]]; then
    words=$("$program" config show | awk '/^[a-z]+:/ { section = $1 } /^  [a-z0-9_]+: [^{]/ { print section $1 }' |
      sed 's/:/./;s/:$//')
  elif ((COMP_CWORD > ${#command[@]} + 1)); then
    words=
  elif [[ ${command[*]} == op ]]; then
    words=$("$program" list operators | grep -oE '^[A-Za-z0-9]+')
  else
    words=$("$program" --help | sed -nE "s/^  aivsim ${command[*]}${command[*]:+ }([a-z|]+) .*/\1/p" | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current" | sort -u)
}
complete -o default -F _aivsim aivsim
