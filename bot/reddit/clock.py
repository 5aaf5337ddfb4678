"""Keep Reddit's time, so that a server clock that is wrong or is being set changes nothing."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime

_TOLERANCE = 3  # seconds: an answer's date is rounded down, and takes a while to arrive


class Clock:
    """Runs on a timer that nobody can set, and is put right by the dates of Reddit's answers."""

    def __init__(self, timer: Callable[[], float] = time.monotonic) -> None:
        self._timer = timer
        self._began = timer()
        self._offset: float | None = None

    @property
    def is_set(self) -> bool:
        return self._offset is not None

    def now(self) -> float:
        """Give Reddit's time, or the server's until Reddit has answered."""
        return time.time() if self._offset is None else self._timer() + self._offset

    def uptime(self) -> float:
        return self._timer() - self._began

    def set(self, date: str) -> None:
        """Take the time from an answer's Date header, unless the clock already agrees with it."""
        with suppress(ValueError):
            told, now = parsedate_to_datetime(date).timestamp(), self.now()
            self._offset = (now if abs(told - now) <= _TOLERANCE else told) - self._timer()
