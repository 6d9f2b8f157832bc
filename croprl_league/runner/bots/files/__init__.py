"""Reads a bot from where it is kept: an archive, a folder or a notebook."""
