"""Checks of an installation and its caches, and the repairs that are safe to make."""
