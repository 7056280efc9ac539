"""A table's value, as a person would say it."""

from deercore.numbers import format_number, round_figure
from deercore.tables import Point
from podcast.phrases import Phrases


def say_amount(point: Point, phrases: Phrases) -> str:
    """Rounded, with the currency, unit and hedge that its cell, its header or its table gives it."""
    measure, language = point.measure, phrases.language

    def worded(name: str, amount: str, otherwise: str) -> str:
        choices = phrases.choices.get(name)
        return choices[0].format(amount=amount) if choices else otherwise

    size = abs(point.value)
    amount = format_number(size, language) if measure.kind == "percent" and size >= 1 else round_figure(size, language)
    if measure.currency:
        amount = worded(f"currency.{measure.currency}", amount, f"{amount} {measure.currency}")
    elif measure.unit:
        amount = worded(f"unit.{measure.unit}", amount, f"{amount} {measure.unit}")
    else:
        amount = worded(f"unit.{measure.kind}", amount, amount + measure.counted)
    if point.value < 0:
        amount = worded("hedge.minus", amount, f"-{amount}")
    if measure.per:
        amount = worded(f"per.{measure.per.lower()}", amount, f"{amount}/{measure.per}")
    return worded(f"hedge.{point.quantity.bound}", amount, amount)
