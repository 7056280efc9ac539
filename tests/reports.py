"""Small inputs that the tests of the whole product share."""

import json

from assets import ASSETS

SAMPLE = ASSETS / "samples" / "en.md"
CHINESE_SAMPLE = ASSETS / "samples" / "zh.md"


def write_report(path, town="Alderwick", visits="48,200"):
    """A short, invented report. The town's name tells one from another in whatever is made of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"""# The libraries of {town}

## Visits

The libraries of {town} recorded {visits} visits in 2024, the most since their opening. Evening hours
brought in many commuters who had never held a library card before.

| Year | Visits |
|---|---|
| 2021 | 21,500 |
| 2022 | 30,100 |
| 2023 | 39,900 |

## Costs

Heating takes 31% of the library budget in {town}, because the buildings are old and poorly insulated.
New windows would cut the heating bill by 12% within three winters.

## Next steps

The council of {town} should open the harbour branch on Sundays. A mobile library could reach the
farms that lie more than an hour from any branch.
""",
        encoding="utf-8",
    )
    return path


def write_script(path, count=6, **fields):
    lines = [
        {"speaker": ("male", "female")[number % 2], "text": f"Point {number + 1} concerns the harbour and its boats."}
        for number in range(count)
    ]
    path.write_text(json.dumps({"locale": "en", "lines": lines} | fields), encoding="utf-8")
    return path


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
