"""What code lets through of what a model writes."""

import pytest

from deercore.chat import BadReply
from research.documents import Excerpt, Origin
from research.findings import Finding
from research.inquiry import Inquiry
from research.quotations import locate, whole_sentences
from research.writing.draft import Part
from research.writing.grounding import Grounder
from research.writing.prose import read_part
from tests.research.world import FLEET, PASSENGERS, QUESTION, YARD

EVIDENCE = [
    Finding(origin=Origin(title="Notes", location=f"http://{n}.test"), excerpt=Excerpt(text=text), language="en")
    for n, text in enumerate([PASSENGERS, FLEET, YARD])
]
NUMBERS = {finding.id: number for number, finding in enumerate(EVIDENCE, 1)}
TRUE = "The fleet has two electric boats [2]."


def written(reply, kind="section"):
    grounder = Grounder(Inquiry(question=QUESTION, language="en", today="2026-01-01"), EVIDENCE)
    return read_part(reply, Part(kind=kind, heading="Ferry"), grounder)


def cited(reply):
    return [(claim.text, [NUMBERS[each] for each in claim.cites]) for claim in written(reply).claims]


@pytest.mark.parametrize(
    "marks",
    [" [3].", ". [3]", ".[3]", "【3】.", " (Source 3).", " [^3].", " [3](http://x.test).", ".", " [1].", " [9]."],
)
def test_a_sentence_ends_up_citing_the_finding_that_bears_it_out(marks):
    assert cited(f"Halden Yard employs 320 people{marks} {TRUE}") == [
        ("Halden Yard employs 320 people.", [3]),
        ("The fleet has two electric boats.", [2]),
    ]


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("Halden Yard employs 390 people [3].", "390"),
        ("The ferry carried 1,080,000 passengers over the two years, or 31 a sailing [1].", "31"),
        ("Halden Yard was founded by Erik Solberg [3].", "Erik Solberg is not in the evidence"),
        ('Marta Quill said "we shall build the finest boats afloat" [3].', "finest boats"),
        ("More is at https://invented.test/page [1].", "invented.test"),
    ],
)
def test_an_unsupported_sentence_is_dropped_with_the_reason(sentence, fault):
    part = written(f"{TRUE} {sentence}")
    assert len(part.claims) == 1 and fault in part.faults[0]


def test_comment_stays_but_cannot_borrow_a_citation():
    assert cited(f"{TRUE} That bodes well for cleaner air [1].")[1] == ("That bodes well for cleaner air.", [])


def test_a_source_that_shares_a_word_and_adds_nothing_is_not_cited():
    assert cited("Halden Yard was founded in 1911 and employs 320 people [2][3].")[0][1] == [3]


def test_key_points_past_the_answer_need_a_source():
    part = written(f"Yes. {TRUE} That bodes well.\n\n- Such things always charm visitors.", "key_points")
    assert [claim.text for claim in part.claims] == ["Yes.", "The fleet has two electric boats."]
    assert len(part.faults) == 2


def test_headings_repeats_and_a_models_own_references_go():
    reply = f"## Fleet\n\nHere are the facts:\n\n{TRUE} {TRUE}\n\n**References**\n\n[1] Smith, J. (2020). Ferries."
    assert cited(reply) == [("The fleet has two electric boats.", [2])]


def test_a_table_keeps_only_rows_that_hold():
    rows = "| 2024 | 480,000 | [1] |\n| 2025 | 600,000 | [1] |\n| 2026 | 650,000 | [1] |"
    [chunk] = written(f"| Year | Passengers | Source |\n|---|---|---|\n{rows}").chunks
    assert (chunk.table.header, chunk.table.rows) == (
        ["Year", "Passengers"],
        [["2024", "480,000"], ["2025", "600,000"]],
    )


@pytest.mark.parametrize(
    "reply", ["Things are going nicely.", "渡轮在 2025 年运送了 600,000 名乘客，客流量相当可观，前景不错[1]。"]
)
def test_a_reply_with_no_evidence_or_in_another_language_is_refused(reply):
    with pytest.raises(BadReply):
        written(reply)


def test_a_quotation_is_widened_so_that_a_negation_cannot_be_cut_off():
    text = "It rained. It is not true that the yard (Halden) closed. It thrives."
    span = locate("the Yard closed", text, gap=20)
    assert whole_sentences(text, span, "en") == "It is not true that the yard (Halden) closed."
    assert locate("the yard close", text, gap=20) is None
    assert locate("rained thrives", text, gap=20) is None
