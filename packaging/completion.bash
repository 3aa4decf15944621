# Completion for graphstep. The words come from its own --help, so they cannot fall behind.

_graphstep() {
    local word=${COMP_WORDS[COMP_CWORD]} program=${COMP_WORDS[0]} subcommands subcommand=() words=
    subcommands=$("$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$subcommands"; then
        subcommand=("${COMP_WORDS[1]}")
    fi
    if [[ $word == -* ]]; then
        words=$("$program" "${subcommand[@]}" --help | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , '\n')
    elif ((COMP_CWORD == 1)); then
        words=$subcommands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word"; compgen -f -- "$word")
}
complete -o filenames -F _graphstep graphstep
