"""Figures as people write them: reading them from cells and running text, and rounding them for telling."""

from deercore.numbers.cells import is_blank, parse_cell
from deercore.numbers.finder import find_quantities
from deercore.numbers.quantity import Quantity
from deercore.numbers.rounding import format_number, round_figure, round_long_figures, scale_for
from deercore.numbers.stated import StatedUnit, stated_unit

__all__ = [
    "Quantity",
    "StatedUnit",
    "find_quantities",
    "format_number",
    "is_blank",
    "parse_cell",
    "round_figure",
    "round_long_figures",
    "scale_for",
    "stated_unit",
]
