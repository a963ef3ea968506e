#!/bin/sh
# Runs the script $1 with the interpreter that its second line names.
{ read -r _ && read -r line; } <"$1" || exit 126
case $line in
    *!*) line=${line#*!} ;;
    *) echo "sbang: line 2 of $1 names no interpreter" >&2 && exit 126 ;;
esac
line=${line% \?>}

# Perl and Ruby would obey the first line and come back here; -x makes them skip to their own.
case ${line%% -*} in
    */perl | */perl[0-9]* | *\ perl | */ruby | *\ ruby) line="$line -x" ;;
esac

set -f
# shellcheck disable=SC2086 # the line is a program and its arguments
exec $line "$@"
