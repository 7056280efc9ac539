"""The writer that needs no model: it selects the report's own sentences and makes a conversation of them."""

from podcast.writers.builtin.writer import BuiltinWriter

__all__ = ["BuiltinWriter"]
