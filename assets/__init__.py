"""Package data, all made by this project: themes, cover, jingle and sample reports."""

from pathlib import Path

ASSETS = Path(__file__).parent
