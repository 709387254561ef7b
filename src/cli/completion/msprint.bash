# shellcheck shell=bash
# Completion for msprint. Commands and options come from --help.

_msprint() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local program=${COMP_WORDS[0]/#\~/$HOME} commands command=() words=
    commands=$("$program" --help 2>/dev/null | sed -n '1,/^$/s/^  msprint \([a-z][a-z]*\) .*/\1/p' | xargs)
    [[ $COMP_CWORD -gt 1 && " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=("${COMP_WORDS[1]}")
    # Bash splits --name=value into three words.
    [[ $current == = ]] && current=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    local help
    help=$("$program" "${command[@]}" --help 2>/dev/null)
    if [[ $current == -* ]]; then
        words=$(sed -n 's/^  \(-[a-z], \)\{0,1\}\(--[a-z-]*=\{0,1\}\).*/\2/p' <<<"$help")
    elif [[ $previous =~ ^--[a-z-]+$ && $help =~ "  $previous="([a-z|-]+) ]]; then
        words=${BASH_REMATCH[1]//|/ }
    elif [[ $COMP_CWORD -eq 1 ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$current" && compgen -f -- "$current")
        compopt -o filenames 2>/dev/null
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _msprint msprint
