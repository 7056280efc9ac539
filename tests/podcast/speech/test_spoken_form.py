"""What holds in every language: any text has a spoken form, and the lexicon has the last word."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deercore.errors import InputError
from podcast.speech.lexicon import Lexicon, read_lexicon
from podcast.speech.spoken.form import spoken_form

PARTS = [
    *"012٣²½.,:-–~/%+^$¥()'xevsmBQH",
    *("07", "12", "31", "2024", "1990", "000", "9" * 17),
    *(" ", " ", "km", "USD", "FY", "th", "pm", "May", "million", "年", "亿", "第", "代码"),
]
awkward = st.lists(st.sampled_from(PARTS), max_size=12).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(awkward | st.text(max_size=40), st.sampled_from(["en", "zh"]))
def test_no_digit_or_sign_is_left_for_the_engine_to_guess_at(text, language):
    assert not re.search(r"[\d$¥%~/^<>\[\]]", spoken_form(text, language))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("unit", ["9", "1.", "1,", "1-", "a", "A", "<a", "[", ", "])
def test_a_very_long_run_of_one_thing_is_survived(language, unit):
    assert spoken_form("Go " + unit * 1500, language).startswith("Go")


def test_other_languages_keep_their_own_way_with_numbers():
    assert spoken_form("**Son** 1.234,5 € [2] 🎉", "es") == "Son 1.234,5 €"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("SQL, not sql or SQLite", "sequel, not sql or SQLite"),
        ("Nguyen's and NGUYEN", "win's and win"),
        ("New York and York", "the big apple and Yorick"),
        ("K8s costs $5", "kates costs five dollars"),
        ("C# or C", "see sharp or C"),
        ("ASAP", "ASAP, a.k.a. 50%"),
    ],
)
def test_the_lexicon_replaces_whole_words_and_no_rule_touches_its_words(written, said):
    entries = {"SQL": "sequel", "nguyen": "win", "York": "Yorick", "New York": "the big apple", "K8s": "kates"}
    assert spoken_form(written, "en", Lexicon(entries | {"C#": "see sharp", "ASAP": "ASAP, a.k.a. 50%"})) == said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_lexicon_is_read_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("# 人名和地名的读法\r\n\r\n单县 ＝ 善县\r\nSQL\tsequel\r\n".encode(encoding))
    assert spoken_form("在单县用SQL Server查2次", "zh", read_lexicon(path)) == "在善县用sequel Server查两次"


@pytest.mark.parametrize("line", ["SQL sequel", "SQL =", "= sequel"])
def test_a_malformed_lexicon_names_the_line_and_the_form(tmp_path, line):
    path = tmp_path / "words.txt"
    path.write_text(f"a = b\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"Line 2.*Nguyen = win"):
        read_lexicon(path)
