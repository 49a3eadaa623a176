"""Rendering in the system's Chromium, for pages that scripts build."""
