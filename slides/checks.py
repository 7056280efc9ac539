"""What a slide shows, as text, and its fact check."""

from collections.abc import Mapping
from typing import assert_never

from deercore.facts import CHECKS_FILE, Check, FactChecker, load_checks, record_checks
from deercore.numbers import format_number
from deercore.report import Report
from deercore.run import Run
from slides import outline as kinds
from slides.outline import Chart, Outline, Point, Slide


def shown_text(slide: Slide, language: str) -> str:
    """A line for each point or row, so that no figure is taken for its neighbour's."""
    lines = [slide.title, *_body(slide, language), getattr(slide, "takeaway", "")]
    return "\n".join(filter(None, lines))


def check_outline(run: Run, report: Report, outline: Outline, findings: Mapping[str, list[Check]]) -> None:
    """Record the verdict on each figure shown, and warn of any that the report does not bear out."""
    checker, everything = FactChecker(report), report.passages()
    checks: dict[int, list[Check]] = {}
    for number, slide in enumerate(outline.slides, 1):
        if slide.kind in ("cover", "agenda", "section", "sources"):
            continue
        # A slide that the user added names no sources.
        blocks = [block_id for block_id in slide.sources if block_id in everything] or list(everything)
        own = checker.check(shown_text(slide, outline.language), blocks, language=outline.language)
        for check in own:
            if not check.ok:
                run.warn("outline", f"Slide {number}: {check.finding}")
        checks[number] = [*own, *findings.get(slide.title, [])]
    record_checks(run.folder, "slides", checks)


def earlier_findings(run: Run, outline: Outline) -> dict[str, list[Check]]:
    """What only the writer could know of these slides, as it was recorded."""
    recorded = load_checks(run.folder.path / CHECKS_FILE).get("slides", {})
    return {
        slide.title: [check for check in recorded.get(number, []) if check.draft or check.kind == "claim"]
        for number, slide in enumerate(outline.slides, 1)
    }


def _body(slide: Slide, language: str) -> list[str]:
    match slide:
        case kinds.AgendaSlide() | kinds.BulletsSlide() | kinds.TakeawaysSlide():
            return _points(slide.points)
        case kinds.ComparisonSlide():
            return [line for side in (slide.left, slide.right) for line in [side.heading, *_points(side.points)]]
        case kinds.KeyFiguresSlide():
            return [_joined(figure.label, figure.value, figure.detail) for figure in slide.figures]
        case kinds.ChartSlide():
            return _plotted(slide.chart, language)
        case kinds.TableSlide():
            return [slide.caption, *(" | ".join(row) for row in [slide.header, *slide.rows])]
        case kinds.TimelineSlide():
            return [_joined(step.label, step.heading, step.text) for step in slide.steps]
        case kinds.QuoteSlide():
            return [slide.quote, slide.attribution]
        case kinds.FigureSlide():
            return [slide.caption]
        case kinds.CoverSlide() | kinds.SectionSlide():
            return [slide.subtitle]
        case kinds.CodeSlide() | kinds.FormulaSlide() | kinds.SourcesSlide():
            return []
    assert_never(slide)


def _points(points: list[Point]) -> list[str]:
    return [_joined(point.heading, point.text) for point in points]


def _joined(*parts: str) -> str:
    return ": ".join(filter(None, parts))


def _plotted(chart: Chart, language: str) -> list[str]:
    unit = chart.unit if chart.unit == "%" else f" {chart.unit}"
    return [
        f"{category}, {series.name}: {format_number(value, language, 6)}{unit}".strip()
        for series in chart.series
        for category, value in zip(chart.categories, series.values, strict=True)
        if value is not None
    ]
