_bonsai() {
    local line="${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" reply value about ret=1
    local -a replies described folders others
    replies=("${(@f)$(command bonsai autocomplete zsh --line="$line" 2>/dev/null)}")
    case $replies[1] in
        file) compset -P 1 '--*='; _files; return ;;
        dir) compset -P 1 '--*='; _files -/; return ;;
    esac
    for reply in "${(@)replies[2,-1]}"; do
        value=${reply%%$'\t'*} about=${reply#*$'\t'}
        if [[ -n $about ]]; then
            described+=("${${value//\\/\\\\}//:/\\:}:$about")
        elif [[ $value == */ ]]; then
            folders+=("$value")
        else
            others+=("$value")
        fi
    done
    (( $#described )) && _describe bonsai described && ret=0
    compadd -S '' -a folders && ret=0
    compadd -a others && ret=0
    return ret
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
compdef _bonsai bonsai
