"""Runs a model's Python in pydantic-monty: no files, no network, and caps on time, memory and output."""

from dataclasses import dataclass
from typing import Any

MAX_SECONDS = 10.0
MAX_MEMORY_BYTES = 500 * 10**6
MAX_OUTPUT_BYTES = 6_000


@dataclass(frozen=True)
class Result:
    output: str
    error: str = ""


async def run_python(code: str, inputs: dict[str, Any]) -> Result:
    from pydantic_monty import AsyncMonty, CollectString, MontyError, MontyRuntimeError, MontySyntaxError

    printed = CollectString(max_bytes=MAX_OUTPUT_BYTES)
    try:
        async with (
            AsyncMonty(max_processes=1) as pool,
            pool.checkout(
                limits={
                    "max_feed_duration_secs": MAX_SECONDS,
                    "max_memory": MAX_MEMORY_BYTES,
                    "max_total_sleep_secs": 0,
                }
            ) as session,
        ):
            await session.feed_run(code, inputs=inputs, print_callback=printed)
    except (MontyRuntimeError, MontySyntaxError) as error:
        return Result(printed.output, error.display())
    except MontyError as error:
        return Result(printed.output, str(error))
    return Result(printed.output)
