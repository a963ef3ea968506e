# shellcheck shell=sh
# `weft` for sh, bash and zsh. `weft shell-init` prints this after setting the two $_weft_ variables.
#
# A command that may change the shell is given descriptor 3 for what the shell is to run, so its
# output and its arguments need no parsing here. All others run as if there were no function.
weft() {
    case " $* " in
    *' load '* | *' unload '* | *' activate '* | *' deactivate '*) ;;
    *)
        "${_weft_program:?}" "$@"
        return
        ;;
    esac
    {
        eval "$(WEFT_SHELL=sh:/dev/fd/3 "$_weft_program" "$@" 3>&1 1>&4 4>&- || echo "return $?")"
    } 4>&1
}

# zsh has compdef only after compinit.
case $- in *i*)
    if [ -n "${BASH_VERSION:-}" ]; then
        # shellcheck source=shell/completion/weft.bash
        . "${_weft_scripts:?}/completion/weft.bash"
    elif [ -n "${ZSH_VERSION:-}" ] && command -v compdef >/dev/null; then
        autoload -Uz "${_weft_scripts:?}/completion/_weft"
        compdef _weft weft
    fi
    ;;
esac
