"""Tells tables as a person would: highest, lowest and trend, or the main rows against the prior period."""
