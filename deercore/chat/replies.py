"""Getting the answer out of what a model sends: past its thinking, its fences and its chatter."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from deercore.chat.errors import BadReply

Schema = TypeVar("Schema", bound=BaseModel)

THINKING_TAG = r"(?:think|thinking|reasoning|seed:think)"
# Some chat templates write the opening tag themselves, so only the closing one arrives.
FINISHED_THINKING = re.compile(rf"\A.*</{THINKING_TAG}>", re.DOTALL | re.IGNORECASE)
OPEN_THINKING = re.compile(rf"<{THINKING_TAG}>", re.IGNORECASE)
WHOLLY_FENCED = re.compile(r"\A```[\w-]*\n((?:(?!```).)*)```\Z", re.DOTALL)
# A small model copies the fence that our prompts put around a source.
MATERIAL_TAG = re.compile(r"</?material>")
JSON_START = re.compile(r'\{\s*["}]|\[\s*[{"]')
JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"?|[\[\]{}]', re.DOTALL)
TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])', re.DOTALL)
CUT_OFF = "It was cut off before its end. Write less this time."
ERRORS_SHOWN = 5


def answer_of(content: str) -> str:
    """The reply without its thinking, or a code fence around the whole of it."""
    answer = OPEN_THINKING.split(FINISHED_THINKING.sub("", MATERIAL_TAG.sub("", content)))[0].strip()
    # A lone surrogate can be neither cached nor saved.
    return WHOLLY_FENCED.sub(r"\1", answer).strip().encode(errors="ignore").decode()


def whole_lines(cut_text: str) -> str:
    """What was complete in a reply that ran into the token cap: its lines, or else its sentences."""
    if "\n" in cut_text:
        return cut_text.rpartition("\n")[0].strip()
    finished = re.match(r".*(?:[.!?](?=\s)|[。！？])", cut_text)
    return finished[0] if finished else ""


def parse_json(text: str, schema: type[Schema]) -> Schema:
    """The last whole JSON value in the text that fits the schema; an earlier one is a draft or an echo."""
    problems = []
    for candidate in reversed(list(_outermost_values(text))):
        try:
            return _validate(candidate, schema)
        except BadReply as problem:
            problems.append(problem)
    raise problems[0] if problems else BadReply("It held no JSON object.")


def json_instruction(schema: type[BaseModel]) -> str:
    """Some providers refuse JSON mode unless the prompt has the word and an example."""
    return (
        f"Reply with one json object and nothing else, in this form:\n{json.dumps(_form(schema), ensure_ascii=False)}"
    )


def _outermost_values(text: str) -> Iterator[str]:
    position = 0
    while start := JSON_START.search(text, position):
        depth = 0
        for token in JSON_TOKEN.finditer(text, start.start()):
            depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
            if depth == 0:
                position = token.end()
                yield text[start.start() : position]
                break
        else:
            raise BadReply(CUT_OFF)


def _validate(candidate: str, schema: type[Schema]) -> Schema:
    try:
        value = json.loads(TRAILING_COMMA.sub(r"\1", candidate), strict=False)
    except (ValueError, RecursionError) as error:
        raise BadReply(f"It was not valid JSON: {error}.") from None
    if isinstance(value, list) and len(schema.model_fields) == 1:
        value = dict.fromkeys(schema.model_fields, value)
    if value == _form(schema) and "<" in candidate:
        raise BadReply("It only repeated the form. Fill it in.")
    try:
        result = schema.model_validate(value)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc'])) or 'the object'}: {e['msg']}" for e in error.errors()[:ERRORS_SHOWN]]
        raise BadReply(f"Its JSON had the wrong form ({'; '.join(faults)}).") from None
    if not result.model_fields_set:
        raise BadReply(f"Its JSON had none of the fields {', '.join(schema.model_fields)}.")
    return result


def _form(schema: type[BaseModel]) -> object:
    """An example with a placeholder for each value. Small models fill that in, but recite a JSON Schema back."""
    root = schema.model_json_schema()

    def example(node: dict[str, Any], hint: str, above: tuple[str, ...]) -> object:
        if reference := node.get("$ref", "").rpartition("/")[2]:
            return {} if reference in above else example(root["$defs"][reference], hint, (*above, reference))
        if "properties" in node:
            return {
                name: example(part, part.get("description", ""), above) for name, part in node["properties"].items()
            }
        if choices := node.get("anyOf") or node.get("oneOf"):
            return example(choices[0], hint, above)
        if "const" in node:
            return node["const"]
        if "enum" in node:
            return f"<one of: {', '.join(map(str, node['enum']))}>"
        if node.get("type") == "array":
            return [example(node.get("items", {}), hint, above)]
        kind = node.get("type", "string")
        return f"<{hint or 'text'}>" if kind == "string" else f"<{kind}{': ' if hint else ''}{hint}>"

    return example(root, "", ())
