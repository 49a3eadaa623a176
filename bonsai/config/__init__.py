"""Settings, their layers, and the folders that Bonsai uses."""
