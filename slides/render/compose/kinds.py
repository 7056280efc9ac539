"""Each kind of slide to the function that composes it."""

from collections.abc import Callable
from typing import Any

from slides.outline import BulletsSlide, Slide
from slides.render.compose import charts, exhibits, key_figures, lists, openers, sources, tables, timeline
from slides.render.compose.page import Page
from slides.render.template.roles import Stages

COMPOSERS: dict[str, Callable[[Any, Stages], Page]] = {
    "cover": openers.opening,
    "agenda": lists.agenda,
    "section": openers.opening,
    "bullets": lists.bullets,
    "comparison": lists.comparison,
    "key_figures": key_figures.key_figures,
    "chart": charts.chart,
    "table": tables.table,
    "timeline": timeline.timeline,
    "quote": openers.quote,
    "figure": exhibits.figure,
    "code": exhibits.code,
    "formula": exhibits.formula,
    "takeaways": lists.takeaways,
    "sources": sources.sources,
}
CONTINUED: dict[str, Callable[[Any, Stages], list[Page]]] = {
    "table": tables.continued_table,
    "chart": charts.continued_chart,
}


def compose(slide: Slide, stages: Stages) -> Page:
    return COMPOSERS[slide.kind](slide, stages)


def compose_all(slides: list[Slide], stages: Stages) -> list[Page]:
    """As `compose`, with an eye on each slide's neighbours. What fits alone fits here too."""
    pages: list[Page] = []
    for parts in _wholes(slides):
        if len(parts) > 1:
            together = CONTINUED.get(parts[0].kind)
            pages += together(parts, stages) if together else [compose(part, stages) for part in parts]
        elif isinstance(parts[0], BulletsSlide) and pages:
            pages.append(lists.bullets(parts[0], stages, pages[-1].look))
        else:
            pages.append(compose(parts[0], stages))
    return pages


def _wholes(slides: list[Slide]) -> list[list[Slide]]:
    """Each slide with those that continue it."""

    def shape(slide: Slide) -> object:
        return slide.kind, getattr(slide, "header", None)

    wholes: list[list[Slide]] = []
    for slide in slides:
        if not (wholes and slide.continues and shape(slide) == shape(wholes[-1][0])):
            wholes.append([])
        wholes[-1].append(slide)
    return wholes
