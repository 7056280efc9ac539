import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podcast.speech.split import has_speech, split_text

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
PARTS = [
    "pear",
    "Dr.",
    "3.5",
    "梨子很甜",
    "é",
    "𠀀",
    "x" * 90,
    " ",
    " ",
    ". ",
    "? ",
    ", ",
    "; ",
    "。",
    "，",
    "“",
    "”",
    "...",
]
prose = st.lists(st.sampled_from(PARTS), max_size=120).map("".join)
languages = st.sampled_from(["en", "zh", "ja", "de", "xx"])
words = st.text("abcdefghij", min_size=3, max_size=12)


def letters(text):
    return [character for character in text if character.isalnum()]


@SEEDED
@given(prose | st.text(max_size=400), languages, st.integers(4, 300))
def test_pieces_fit_and_keep_every_letter_in_order(text, language, limit):
    pieces = split_text(text, language, limit)
    assert all(len(piece.encode()) <= limit and has_speech(piece) for piece in pieces)
    assert letters("".join(pieces)) == letters(text)


@SEEDED
@given(st.lists(words, min_size=1, max_size=80), st.integers(13, 200))
def test_a_word_that_fits_is_never_cut(text, limit):
    assert " ".join(split_text(" ".join(text), "en", limit)).split() == text


@SEEDED
@given(st.lists(st.text("梨子很甜，", min_size=1, max_size=15), min_size=1, max_size=30), st.integers(60, 300))
def test_a_sentence_that_fits_is_never_cut(bodies, limit):
    text = "".join(f"果{body}园。" for body in bodies)
    pieces = split_text(text, "zh", limit)
    assert all(piece.endswith("。") for piece in pieces)
    assert "".join(pieces) == text


@pytest.mark.parametrize(
    ("text", "limit", "pieces"),
    [
        ("Pears sold well. Plums did not.", 99, ["Pears sold well. Plums did not."]),
        ("Pears sold well. Plums, sadly, did not.", 30, ["Pears sold well.", "Plums, sadly, did not."]),
        ("Pears sold well, but the plums did not.", 30, ["Pears sold well,", "but the plums did not."]),
        ("one two six ten one two six ten one two", 36, ["one two six ten one", "two six ten one two"]),
    ],
)
def test_cuts_fall_where_a_speaker_would_breathe(text, limit, pieces):
    assert split_text(text, "en", limit) == pieces
