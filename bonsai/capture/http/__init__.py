"""Guarded HTTP, on requests."""
