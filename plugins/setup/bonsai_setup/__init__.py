"""`bonsai setup`, and the `bonsai hook` command that the installed hooks run."""
