"""The one path from text to scores."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from itertools import chain, islice
from math import exp
from pathlib import Path

from cachetools import LRUCache

from models.serving.folder import LOWEST_THRESHOLD, SHIPPED, Card, read_card
from models.serving.reader import Reader, Reading
from models.serving.scores import Scores
from models.serving.workers import CHUNK, Workers, cores
from models.text.surrogates import mended

_REMEMBERED = 6_000  # comments, about a day of r/changemyview
_AT_ONCE = 256
_MANY = 1000  # comments in one call, which only training and evaluation make


class Scorer:
    def __init__(
        self, folder: Path = SHIPPED, card: Card | None = None, *, screened: bool = True
    ) -> None:
        self.card = card or read_card(folder)
        self.reader = Reader(folder, self.card, screened=screened)
        self._readings: LRUCache[bytes, Reading] = LRUCache(_REMEMBERED)
        self._workers: Workers | None = None

    @contextmanager
    def reading_ahead(self, upcoming: Iterable[str]) -> Iterator[None]:
        """Have the other cores read these bodies, in the order in which they will be scored."""
        upcoming = iter(upcoming)
        first = list(islice(upcoming, CHUNK))
        if len(first) == CHUNK and cores() > 1:  # Fewer are read before a worker has started.
            self._workers = Workers(self.reader, chain(first, upcoming))
        try:
            yield
        finally:
            if self._workers:
                self._workers.close()
                self._workers = None

    def score(
        self, chains: Sequence[Sequence[str]], trigger_from: float = LOWEST_THRESHOLD
    ) -> list[Scores]:
        """Score the last body of each chain, which is one comment or three turns, oldest first."""
        keys = {body: _key(body) for turns in chains for body in turns}
        if len(keys) > _MANY and not self._workers and cores() > 1:
            with self.reading_ahead(
                body for body, key in keys.items() if key not in self._readings
            ):
                if self._workers:
                    return self.score(chains, trigger_from)
        known = {body: self._readings[key] for body, key in keys.items() if key in self._readings}
        if self._workers:
            for body, reading in self._workers.take(keys.keys() - known.keys()).items():
                known[body] = self._readings[keys.get(body) or _key(body)] = reading
        new = [body for body in keys if body not in known]
        for start in range(0, len(new), _AT_ONCE):
            bodies = new[start : start + _AT_ONCE]
            for body, reading in zip(bodies, self.reader.read(bodies), strict=True):
                known[body] = self._readings[keys[body]] = reading
        return [
            self._combine(turns, [known[body] for body in turns], trigger_from) for turns in chains
        ]

    def _combine(self, bodies: Sequence[str], turns: list[Reading], trigger_from: float) -> Scores:
        newest = turns[-1]
        if len(turns) < 3:
            return Scores(newest.attack, newest.spans, grave=newest.grave)
        risk = 1 / (1 + exp(-sum(turn.heat[place] for place, turn in enumerate(turns))))
        hottest = max((2, 1, 0), key=lambda place: turns[place].friction)
        wanted = risk >= trigger_from
        trigger = self.reader.trigger(bodies[hottest], turns[hottest]) if wanted else None
        return Scores(newest.attack, newest.spans, risk, trigger, hottest, newest.grave)


def _key(body: str) -> bytes:
    return blake2b(mended(body).encode(), digest_size=16).digest()
