"""Tab completion for Bonsai in bash, zsh and fish."""
