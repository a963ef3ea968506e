# shellcheck shell=bash
# Completion for bash. `weft complete` prints which paths may follow, then a candidate a line.
_weft_complete() {
    # bash's own words are cut at = : and @, which are all over specs.
    local line=${COMP_LINE:0:COMP_POINT} words paths candidate
    read -ra words <<<"${line//[\"\']/}"
    [[ $line != *[[:space:]] ]] || words+=("")
    local kept=${words[-1]%"$2"}

    COMPREPLY=()
    {
        read -r paths
        while IFS=$'\t' read -r candidate _; do
            COMPREPLY+=("${candidate#"$kept"}")
        done
    } < <("${_weft_program:-${1/#\~\//$HOME/}}" complete -- "${words[@]:1}" 2>/dev/null)

    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace
    case $paths in
    files) compopt -o default ;;
    folders) compopt -o plusdirs ;;
    esac
}
complete -F _weft_complete weft
