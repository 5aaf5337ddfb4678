"""Read comments in other processes before they are asked for, so that every core works."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from itertools import islice

from models.serving.reader import Reader, Reading

CHUNK = 128  # comments that a worker reads at a time
_MOST_WORKERS = 8  # the one process that decides cannot keep up with more
_CHUNKS_AHEAD = 4  # for each worker
_reader: Reader  # a worker's own


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    def __init__(self, reader: Reader, upcoming: Iterable[str]) -> None:
        """`upcoming` are the bodies that `take` will be asked for, in about that order."""
        count = min(cores(), _MOST_WORKERS)
        # A forked worker shares the loaded networks. Any other loads them again.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._pool = ProcessPoolExecutor(count, context, _start, (reader,))
        self._upcoming = iter(upcoming)
        self._chunks: deque[tuple[list[str], Future[list[Reading]]]] = deque()
        for _ in range(_CHUNKS_AHEAD * count):
            self._submit()

    def take(self, bodies: Iterable[str]) -> dict[str, Reading]:
        """Collect every chunk up to the last that holds one of these bodies.

        What a worker failed to read is left out, so that the caller meets the error itself.
        """
        wanted = set(bodies)
        found: dict[str, Reading] = {}
        # Many that no chunk holds mean that the chunks were never asked for, and are behind.
        for _ in range(len(self._chunks)):
            ahead = any(not wanted.isdisjoint(chunk) for chunk, _ in self._chunks)
            if not (ahead or len(wanted) >= CHUNK // 2):
                break
            chunk, future = self._chunks.popleft()
            wanted.difference_update(chunk)
            if future.exception() is None:
                found.update(zip(chunk, future.result(), strict=True))
            self._submit()
        return found

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _submit(self) -> None:
        if chunk := list(islice(self._upcoming, CHUNK)):
            with suppress(BrokenExecutor):
                self._chunks.append((chunk, self._pool.submit(_read, chunk)))


def _start(reader: Reader) -> None:
    global _reader
    _reader = reader
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _read(bodies: list[str]) -> list[Reading]:
    return _reader.read(bodies)
