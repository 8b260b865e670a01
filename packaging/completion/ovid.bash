# Completion for ovid. The commands and options come from its own --help.

_ovid_offer() {
    local word
    while IFS= read -r word; do
        [[ $word == "$1"* ]] && COMPREPLY+=("$word")
    done
}

_ovid_files() {
    compopt -o filenames 2>/dev/null
    _ovid_offer "" < <(compgen -d -- "$1"; compgen -f -X "!$2" -- "$1")
}

_ovid() {
    local ovid=${1/#\~\//$HOME/} typed=$2 previous=$3 help argument word
    COMPREPLY=()

    if ((COMP_CWORD == 1)); then
        if [[ $typed == -* ]]; then
            _ovid_offer "$typed" <<<$'--help\n--version'
        else
            _ovid_offer "$typed" < <("$ovid" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
        fi
        return
    fi
    # Bash splits --only=name into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    help=$("$ovid" "${COMP_WORDS[1]}" --help 2>/dev/null) || return
    [[ $help =~ $'\n'"  $previous "([A-Z]+) ]] && argument=${BASH_REMATCH[1]}

    if [[ $previous == --only ]]; then
        for word in "${COMP_WORDS[@]}"; do
            [[ $word == *.mr && -f $word ]] || continue
            _ovid_offer "$typed" < <(sed -nE 's/^\s*relation\s+(\w+).*/\1/p' -- "$word")
        done
    elif [[ ${argument-} == FILE ]]; then
        _ovid_files "$typed" '*'
    elif [[ ${argument-} ]]; then
        return
    elif [[ $typed == -* ]]; then
        _ovid_offer "$typed" < <(sed -nE 's/^  (--[a-z-]+).*/\1/p' <<<"$help")
    else
        _ovid_files "$typed" '*.mr'
    fi
}

complete -F _ovid ovid
