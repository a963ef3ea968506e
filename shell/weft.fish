# `weft` for fish. `weft shell-init` prints this after setting the two $_weft_ variables. See weft.sh.
function weft --description 'a source package manager for HPC'
    if string match -qr '^(load|unload|activate|deactivate)$' -- '' $argv
        WEFT_SHELL=fish:/dev/fd/3 $_weft_program $argv 3>| source
        return $pipestatus[1]
    end
    $_weft_program $argv
end

source $_weft_scripts/completion/weft.fish
