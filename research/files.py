"""The files that research leaves in a run folder, beside the report."""

SOURCES = "sources.json"

WORK_FOLDER = "research"
QUESTION = f"{WORK_FOLDER}/question.md"
PLAN = f"{WORK_FOLDER}/plan.md"
FINDINGS = f"{WORK_FOLDER}/findings.json"
ANALYSIS = f"{WORK_FOLDER}/analysis"
DRAFT = f"{WORK_FOLDER}/draft.md"
REVIEW = f"{WORK_FOLDER}/review.md"
EVENTS = f"{WORK_FOLDER}/events.jsonl"
# Checkpoints and the journal. It is there only while a run is unfinished.
RESUME = f"{WORK_FOLDER}/resume"
