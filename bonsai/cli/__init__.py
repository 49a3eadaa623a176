"""The command line: routing, shared options and output."""
