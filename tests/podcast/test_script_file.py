import json

import pytest

from deercore.errors import InputError
from podcast.script_file import read_script

SCRIPT = {
    "locale": "zh-CN",
    "lines": [
        {"speaker": "male", "paragraph": "今天聊聊图书馆的访问量和成本。"},
        {"speaker": " Female", "text": "好的，\n开始吧。"},
    ],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_script_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "script.json"
    path.write_bytes(json.dumps(SCRIPT, ensure_ascii=False, indent=1).replace("\n", "\r\n").encode(encoding))
    script = read_script(path)
    assert script.locale == "zh"
    assert script.title == "今天聊聊图书馆的访问量和成本。"
    assert [(line.speaker, line.text) for line in script.lines] == [
        ("male", "今天聊聊图书馆的访问量和成本。"),
        ("female", "好的， 开始吧。"),
    ]


def test_a_script_pasted_with_its_code_fence_is_read_and_keeps_its_line_numbers(tmp_path):
    path = tmp_path / "talk.json"
    path.write_text(f"\n```json\n{json.dumps(SCRIPT)}\n```\n")
    assert len(read_script(path).lines) == 2
    path.write_text("\n```json\n{oops}\n```\n")
    with pytest.raises(InputError, match="line 3, column 2"):
        read_script(path)


def test_a_missing_locale_is_detected_and_the_file_gives_the_title(tmp_path):
    path = tmp_path / "spring_review.json"
    path.write_text(json.dumps({"lines": SCRIPT["lines"]}))
    assert (read_script(path).locale, read_script(path).title) == ("zh", "spring review")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"lines": [\n{"speaker": "male" "text": "Hi"}]}', "line 2, column 20"),
        (
            '{"lines": [{"speaker": "male", "text": "Hi"}, {"speaker": "Bob", "text": "Yo"}]}',
            "line 2, \"speaker\" cannot be 'bob'",
        ),
        ('{"lines": [{"speaker": "male", "words": "Hi"}]}', 'line 1 has no "text"'),
        ('{"lines": ["Hi"]}', "line 1 must be an object"),
        ('{"locale": "en"}', 'the script has no "lines"'),
        ("[]", "the script must be an object"),
        ('{"lines": []}', "no line with anything to say"),
        ('{"locale": "klingon", "lines": [{"speaker": "male", "text": "Hi"}]}', "not a language code"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_script_gets_the_place_the_cause_and_the_right_form(tmp_path, text, cause):
    path = tmp_path / "script.json"
    path.write_text(text)
    with pytest.raises(InputError) as caught:
        read_script(path)
    assert cause in caught.value.cause
    assert '"speaker": "male"' in caught.value.remedy
