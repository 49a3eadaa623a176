"""One module per command: flags in, one library call, a result out."""
