# Completion for graphstep. The words come from its own --help, so they cannot fall behind.

_graphstep() {
    local word=${COMP_WORDS[COMP_CWORD]} program=${COMP_WORDS[0]} subcommands subcommand=
    subcommands=$("$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$subcommands"; then
        subcommand=${COMP_WORDS[1]}
    fi
    if [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$("$program" $subcommand --help | grep -oE -- '--[a-z-]+' | sort -u)" -- "$word")
    else
        mapfile -t COMPREPLY < <(((COMP_CWORD > 1)) || compgen -W "$subcommands" -- "$word"; compgen -f -- "$word")
    fi
}
complete -o filenames -F _graphstep graphstep
