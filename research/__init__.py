"""The research graph: a question to a cited Report."""
