"""Changing a finished text by instruction."""
