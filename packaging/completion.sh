# shellcheck shell=bash
# Completion for bash. It asks the program for every word, so it has no list to keep up to date.

# An option that is given a wrong word names the right ones.
_pteflow_choices() {
    "$1" check /dev/null --no-cache "$2=?" 2>&1 | sed 's/.*: //; s/,//g'
}

_pteflow() {
    local program=${1/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} words='' done=''
    # bash makes three words of --option=value.
    [[ $word == = ]] && word=
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p') --help --version"
    elif [[ $option =~ ^--(format|fail-on|engines|arch)$ ]]; then
        words=$(_pteflow_choices "$program" "$option")
        [[ $word == *,* ]] && done=${word%,*},
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')
    elif [[ $command == explain && $option != -* ]]; then
        words=$("$program" explain | cut -d ' ' -f 1)
    fi
    mapfile -t COMPREPLY < <(compgen -P "$done" -W "$words" -- "${word#"$done"}")
}

complete -o default -F _pteflow pteflow
