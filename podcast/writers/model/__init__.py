"""The writer that uses a chat model: the model proposes the words, and code decides what is said."""

from podcast.writers.model.writer import ModelWriter

__all__ = ["ModelWriter"]
