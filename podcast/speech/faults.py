"""Failures of a speech service that another try may mend, sorted by how to go on."""

from deercore.errors import SpeechError

TRY_AGAIN = "Run the same command again: finished lines are kept. Or choose another engine with --tts."
MAX_RETRY_AFTER_SECONDS = 60


class Fault(SpeechError):
    attempts = 4

    def __init__(self, cause: str, remedy: str = TRY_AGAIN, wait_seconds: float = 0) -> None:
        super().__init__(cause, remedy)
        self.wait_seconds = wait_seconds


class Unreachable(Fault):
    """No connection could be made."""


class Busy(Fault):
    """The service wants fewer requests at once."""

    attempts = 6


class RateLimited(Busy):
    # Enough to outlast a limit that is counted by the minute.
    attempts = 8


class Stalled(Busy):
    # Each one costs a whole deadline.
    attempts = 3


def status_error(service: str, status: int, detail: str, retry_after: str, remedy: str) -> SpeechError:
    """The error for an HTTP status. `remedy` is for a request that was refused for good."""
    cause = f"{service} answered {status}{f' ({detail})' if detail else ''}."
    wait = min(int(retry_after), MAX_RETRY_AFTER_SECONDS) if retry_after.isdecimal() else 0
    if status == 429:
        return RateLimited(cause, wait_seconds=wait)
    if status == 503:
        return Busy(cause, wait_seconds=wait)
    if status == 408 or status >= 500:
        return Fault(cause)
    return SpeechError(cause, remedy)
