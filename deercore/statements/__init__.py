"""What a report has to say: its sentences that can stand alone, ranked, and its parts."""

from deercore.statements.parts import Topic, topics
from deercore.statements.ranking import statements
from deercore.statements.statement import Kind, Statement

__all__ = ["Kind", "Statement", "Topic", "statements", "topics"]
