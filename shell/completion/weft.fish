# Completion for fish. `weft complete` prints which paths may follow, then a candidate a line.
function __weft_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l program $_weft_program (string replace -r '^~/' $HOME/ -- $words[1])
    command -q $program[1]; or return
    set -e words[1]
    set -l lines ($program[1] complete -- $words (string replace -ra '["\'\\\\]' '' -- "$word") 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path "$word"
        case folders
            __fish_complete_directories "$word" ''
    end
    set -e lines[1]
    string join \n -- $lines
end
complete --command weft --erase
complete --command weft --no-files --keep-order --arguments '(__weft_complete)'
