# `weft` for tcsh, which has no functions: an alias sources this with the program and its arguments.
# tcsh has no spare descriptors either, so what it is to run comes in a file. See weft.sh.
if (" $argv:q " =~ *" "{load,unload,activate,deactivate}" "*) then
    set _weft_script = "`mktemp`"
    env WEFT_SHELL=csh:$_weft_script:q $argv:q
    set _weft_status = $status
    if ($_weft_status == 0) source $_weft_script:q
    /bin/rm -f $_weft_script:q
    unset _weft_script
else
    $argv:q
    set _weft_status = $status
endif
/bin/sh -c "exit $_weft_status"
