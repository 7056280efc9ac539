"""The web studio and the HTTP API: views over the same operations as the command line."""
