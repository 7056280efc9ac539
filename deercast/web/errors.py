"""Refusals that only a server makes, and the HTTP status of every error."""

from collections.abc import Sequence
from typing import Any

from deercore.errors import DeercastError, InputError, ModelError, SpeechError, StorageError, UsageError, VoiceError


class NotFound(DeercastError):
    """No such run or file, or one that is another user's."""


class Conflict(DeercastError):
    """The run is not in a state for this."""


class QueueFull(DeercastError):
    pass


STATUSES: dict[type[DeercastError], int] = {
    UsageError: 400,
    InputError: 400,
    VoiceError: 400,
    NotFound: 404,
    Conflict: 409,
    QueueFull: 429,
    ModelError: 502,
    SpeechError: 502,
    StorageError: 507,
}


def status_of(error: DeercastError) -> int:
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 500)


def problems_in(errors: Sequence[Any]) -> str:
    """Pydantic's findings as one sentence each. The values are left out, since one may be a whole report."""
    places = (".".join(str(part) for part in error["loc"] if part != "body") or "The body" for error in errors)
    return " ".join(f"{place}: {error['msg']}." for place, error in zip(places, errors, strict=True))
