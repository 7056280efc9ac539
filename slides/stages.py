"""The outline and deck stages: choosing the writer, and saving what is made with its checks."""

from collections.abc import Mapping

from deercore.errors import UsageError
from deercore.facts import Check
from deercore.files import file_digest
from deercore.language import LANGUAGE_NAMES
from deercore.limits import MAX_SLIDES
from deercore.report import Report
from deercore.run import Run
from slides.checks import check_outline, earlier_findings
from slides.files import DECK_FILE, OUTLINE_FILE, deck_key, outline_key
from slides.fitting import Fitter
from slides.notes import SourceNotes
from slides.outline import Outline, Slide
from slides.outline_file import outline_json
from slides.phrases import phrases_of
from slides.render.deck import render
from slides.render.design import Design, load_design
from slides.render.fit import fit
from slides.writers.builtin import BuiltinWriter
from slides.writers.draft import FRAME_KINDS, Writer


def design_of(run: Run) -> Design:
    return load_design(run.options.theme, run.options.template)


def choose_writer(run: Run, report: Report) -> Writer:
    language = run.options.language or report.language
    if language != report.language and not run.chat:
        raise UsageError(
            f"Slides in {LANGUAGE_NAMES[language]} of a report in another language need a chat model.",
            "Set one up with `deercast init`, or leave out --language.",
        )
    builtin = BuiltinWriter(run, report, Fitter(design_of(run), language))
    if run.chat:
        from slides.writers.model import ModelWriter

        return ModelWriter(run, run.chat, builtin)
    return builtin


def assemble(run: Run, report: Report, slides: list[Slide]) -> Outline:
    language = run.options.language or report.language
    notes = SourceNotes(report, phrases_of(language))
    return Outline(language=language, author=", ".join(report.authors), slides=[notes.add_to(each) for each in slides])


def save_new_outline(run: Run, report: Report, outline: Outline, findings: Mapping[str, list[Check]]) -> Outline:
    outline = _fit_to_length(run, outline)
    asked, made = run.options.slides, len(outline.slides)
    if asked and made < asked - 1:
        run.warn(
            "outline", f"The report has matter for {made} of the {asked} slides asked for, so the deck is shorter."
        )
    run.write("outline", OUTLINE_FILE, outline_json(outline))
    check_outline(run, report, outline, findings)
    if run.options.only == "slides":
        run.folder.record.writer = run.chat.model if run.chat else "builtin"
        run.folder.record.model_share = model_share(outline)
    run.finish("outline", outline_key(run, report))
    return outline


def refit_outline(run: Run, report: Report | None, outline: Outline) -> Outline:
    """Fit a saved outline to the present design. Of one that the user wrote or edited, nothing is ever dropped."""
    stage = run.folder.record.stages.get("outline")
    newly_edited = run.folder.is_edited(OUTLINE_FILE)
    is_users = not (report and stage) or newly_edited or OUTLINE_FILE in stage.edited
    fitted = fit(outline, design_of(run)) if is_users else _fit_to_length(run, outline)
    findings = earlier_findings(run, outline) if not newly_edited else {}
    if fitted != outline or not (run.folder.path / OUTLINE_FILE).exists():
        run.folder.write(OUTLINE_FILE, outline_json(fitted))
    if newly_edited:
        run.inform(f"Following your edits to {OUTLINE_FILE}.")
        run.begin("outline")
    if report and (newly_edited or fitted != outline):
        check_outline(run, report, fitted, findings)
    if newly_edited:
        run.accept_edit("outline", OUTLINE_FILE)
    elif stage:
        stage.outputs[OUTLINE_FILE] = file_digest(run.folder.path / OUTLINE_FILE) or ""
    return fitted


def save_deck(run: Run, outline: Outline) -> None:
    key = deck_key(run, outline)
    if run.reuse("deck", key):
        return
    run.begin("deck")
    rendered = render(outline, design_of(run), run.folder.path)
    for warning in rendered.warnings:
        run.warn("deck", warning)
    if run.options.template:
        kinds: dict[str, list[str]] = {}
        for kind, layout in rendered.layouts.items():
            kinds.setdefault(layout, []).append(kind.replace("_", " "))
        served = "; ".join(f"“{layout}” for {', '.join(names)}" for layout, names in kinds.items())
        run.inform(f"Layouts of {run.options.template.name}: {served}.")
    run.write("deck", DECK_FILE, rendered.data)
    run.finish("deck", key)


def model_share(outline: Outline) -> float:
    """Of the slides that say something."""
    content = [slide for slide in outline.slides if slide.kind not in FRAME_KINDS]
    return round(sum(slide.writer == "model" for slide in content) / max(len(content), 1), 3)


def _fit_to_length(run: Run, outline: Outline) -> Outline:
    most = min(run.options.slides + 1, MAX_SLIDES) if run.options.slides else MAX_SLIDES
    return Fitter(design_of(run), outline.language).fit_within(outline, most)
