_bonsai() {
    local kind reply
    COMPREPLY=()
    {
        read -r kind
        while IFS= read -r reply; do COMPREPLY+=("$reply"); done
    } < <(command bonsai autocomplete bash \
        --line="${COMP_LINE:0:COMP_POINT}" --replacing="$2" 2>/dev/null)
    case $kind in
        file) compopt -o default 2>/dev/null ;;
        dir) compopt -o dirnames 2>/dev/null ;;
    esac
    return 0
}
complete -F _bonsai bonsai
