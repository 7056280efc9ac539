"""The command line: a thin view over the Python API and its events."""
