"""Give each comment its final fate, though a report that is held back may go out a day later."""

from collections import deque
from collections.abc import Iterable, Iterator

from bot.comment import DAY
from bot.deciding.budgeting import as_released
from bot.decision import Judgement
from bot.store.spooling.spool import Spool

Batch = list[Judgement]


def with_releases(batches: Iterable[Batch], spool: Spool) -> Iterator[Batch]:
    """Keep a batch with a held report waiting, and those behind it, until a day has passed."""
    ends: deque[float] = deque()  # of the wait, for each batch in `spool.waiting`
    for batch in batches:
        held = [
            one.comment.created + DAY for one in _held(batch) if one.comment.created is not None
        ]
        if not (held or ends):
            yield batch
            continue
        spool.waiting.append(batch)
        ends.append(max(held, default=0))
        while ends and ends[0] <= (batch[-1].comment.created or 0):
            ends.popleft()
            yield _restated(spool.waiting.pop_first(), spool)
    for _ in ends:
        yield _restated(spool.waiting.pop_first(), spool)


def _held(batch: Batch) -> Batch:
    return [one for one in batch if one.decision.held == "report"]


def _restated(batch: Batch, spool: Spool) -> Batch:
    released = spool.reports.released(one.comment.id for one in _held(batch))
    return [as_released(one) if one.comment.id in released else one for one in batch]
