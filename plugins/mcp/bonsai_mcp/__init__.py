"""Bonsai as an MCP server."""
