"""Entries on disk. The only code that writes a cache."""
