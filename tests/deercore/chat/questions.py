from pydantic import BaseModel

from deercore.prompts import Prompt

PROMPT = Prompt("You list animals.", "Name two deer.")
GOOD = '{"names": ["roe", "sika"]}'


class Deer(BaseModel):
    names: list[str]


async def ask(run, prompt=PROMPT, **options):
    return await run.chat.ask(prompt, str, **{"role": "write", "max_tokens": 100} | options)


async def ask_names(run, **options):
    return (await run.chat.ask_json(PROMPT, Deer, role="plan", max_tokens=100, **options)).names


def json_modes(server):
    return [request.get("response_format", {}).get("type") for request in server.requests]
