# shellcheck shell=bash
# Completion for bash. `weft complete` prints which paths may follow, then a candidate a line.
_weft_complete() {
    COMPREPLY=()
    if [[ $3 == [\<\>]* ]]; then
        compopt -o default
        return
    fi

    # bash cuts words at = : and @, which are all over specs, so join those again.
    local rest=${COMP_LINE:0:COMP_POINT} words=("") at piece paths candidate
    for ((at = 0; at <= COMP_CWORD; at++)); do
        [[ $rest != [[:space:]]* ]] || words+=("")
        rest=${rest#"${rest%%[![:space:]]*}"}
        piece=${rest:0:${#COMP_WORDS[at]}}
        rest=${rest:${#piece}}
        words[-1]+=${piece//[\"\'\\]/}
    done

    # What was typed stays as it was, with its quotes.
    {
        read -r paths
        while IFS=$'\t' read -r candidate _; do
            COMPREPLY+=("$2${candidate#"${words[-1]}"}")
        done
    } < <("${_weft_program:-${1/#\~\//$HOME/}}" complete -- "${words[@]:1}" 2>/dev/null)

    [[ ${COMPREPLY[0]:-} != *[=:] ]] || compopt -o nospace
    case $paths in
    files) compopt -o default ;;
    folders) compopt -o plusdirs ;;
    esac
}
complete -F _weft_complete weft
