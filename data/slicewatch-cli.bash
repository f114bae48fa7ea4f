# shellcheck shell=bash
# Commands, options, devices and jobs all come from the program, so they cannot fall out of date.

_slicewatch_cli_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$cur")
}

# Folders, and the files that match a pattern.
_slicewatch_cli_offer_files() {
  compopt -o filenames 2>/dev/null
  _slicewatch_cli_offer -d
  local file
  while IFS= read -r file; do
    # shellcheck disable=SC2053 # the argument is a pattern
    [[ ! -d $file && $file == $1 ]] && COMPREPLY+=("$file")
  done < <(compgen -f -- "$cur")
}

# Offers what a sed script picks from the program's output.
_slicewatch_cli_offer_output() {
  local script=$1
  shift
  _slicewatch_cli_offer -W "$("$program" "$@" 2>/dev/null | sed -nE "$script")"
}

_slicewatch_cli() {
  local program=$1 cur=$2 prev=$3 command=${COMP_WORDS[1]}
  COMPREPLY=()

  if ((COMP_CWORD == 1)); then
    _slicewatch_cli_offer -W '--help --version'
    _slicewatch_cli_offer_output 's/^  ([a-z]+) .*/\1/p' --help
    return
  fi
  # Bash ends a word at "=", and at the "@" of --set NAME=@FILE.
  if [[ $prev == = && ${COMP_WORDS[COMP_CWORD - 2]} == --* ]]; then
    prev=${COMP_WORDS[COMP_CWORD - 2]}
  elif [[ $cur == @* ]]; then
    cur=${cur#@}
    _slicewatch_cli_offer_files '*'
    COMPREPLY=("${COMPREPLY[@]/#/@}")
    return
  fi

  case $prev in
  --device)
    _slicewatch_cli_offer -W all
    _slicewatch_cli_offer_output 's/^([a-z]+[0-9]+) .*/\1/p' devices
    ;;
  --profile) _slicewatch_cli_offer -W 'smooth balanced full' ;;
  --shard) _slicewatch_cli_offer -W auto ;;
  --table) _slicewatch_cli_offer -W 'records slices' ;;
  --csv | --npy | --trace | @ | =@) _slicewatch_cli_offer_files '*' ;;
  --dir | --include | -I) _slicewatch_cli_offer_files '' ;;
  --size | --local | --kernel | --set | --define | -D | --rows | --max-* | --*-ms | --*-bytes | =) ;;
  *)
    if [[ $cur == -* ]]; then
      _slicewatch_cli_offer_output 's/^  (-., )?(--[a-z-]+).*/\2/p' "$command" --help
    elif [[ $command == run || $command == jobs ]]; then
      _slicewatch_cli_offer_output 's/ .*//p' jobs
      _slicewatch_cli_offer_files '*.cl'
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.job' -- "$cur")
    elif [[ $command != devices ]]; then
      _slicewatch_cli_offer_files ''
    fi
    ;;
  esac
}

complete -F _slicewatch_cli slicewatch-cli
