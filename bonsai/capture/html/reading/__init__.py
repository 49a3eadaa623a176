"""From the cleaned tree to blocks."""
