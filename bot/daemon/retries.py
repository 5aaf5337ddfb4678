"""Say when to try again what has failed. Jobs, reports and messages all wait in the same way."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from msgspec.structs import replace

from bot.report import Outgoing

Sent = TypeVar("Sent", bound=Outgoing)

_LONGEST_WAIT = 120  # seconds


def backoff(poll: float, failures: int) -> float:
    """Give the seconds to wait after this many failures in a row: about twice as long each time.

    The half poll taken off makes a wait end between two polls, rather than just after one.
    """
    return min(poll * (2 ** min(failures - 1, 5) - 0.5), _LONGEST_WAIT)


def due(waiting: Iterable[Sent], now: float) -> list[Sent]:
    """List those whose wait is over, or is so long that a wrong clock must have set it."""
    return [one for one in waiting if not now < one.retry_at <= now + _LONGEST_WAIT]


def begin(outgoing: Sent, now: float, poll: float, store: Callable[[Sent], None]) -> Sent:
    """Store an attempt as failed before it is made, so that no crash can lose what is sent."""
    attempts = outgoing.attempts + 1
    tried = replace(outgoing, attempts=attempts, retry_at=now + backoff(poll, attempts + 1))
    store(tried)
    return tried
