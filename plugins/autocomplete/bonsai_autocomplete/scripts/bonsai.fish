function __bonsai_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l replies (command bonsai autocomplete fish --line="$line" 2>/dev/null)
    switch "$replies[1]"
        case file
            # A command that fish knows nothing of completes to paths.
            complete --do-complete "__bonsai_path $word"
        case dir
            complete --do-complete "__bonsai_path $word" | string match -- '*/'
        case words
            string join -- \n $replies[2..]
    end
end
complete --command bonsai --erase
complete --command bonsai --no-files --arguments '(__bonsai_complete)'
