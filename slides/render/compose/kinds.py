"""Each kind of slide to the function that composes it."""

from collections.abc import Callable
from typing import Any

from slides.outline import Slide
from slides.render.compose import cards, charts, exhibits, lists, openers, tables
from slides.render.compose.page import Page
from slides.render.template.roles import Stages

COMPOSERS: dict[str, Callable[[Any, Stages], Page]] = {
    "cover": openers.opening,
    "agenda": lists.agenda,
    "section": openers.opening,
    "bullets": lists.bullets,
    "comparison": lists.comparison,
    "key_figures": cards.key_figures,
    "chart": charts.chart,
    "table": tables.table,
    "timeline": cards.timeline,
    "quote": openers.quote,
    "figure": exhibits.figure,
    "code": exhibits.code,
    "formula": exhibits.formula,
    "takeaways": lists.takeaways,
    "sources": lists.sources,
}


def compose(slide: Slide, stages: Stages) -> Page:
    return COMPOSERS[slide.kind](slide, stages)
