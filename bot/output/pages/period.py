"""Count how many comments a page covers, and how much time."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from bot.comment import DAY
from bot.feedback.workload import HOLE
from bot.store import Store


class Period(NamedTuple):
    comments: Counter[str | None]  # by subreddit
    first: float | None  # None if no comment says when it was posted
    last: float | None
    days: float  # in which the bot was reading


def period(store: Store, subreddits: Collection[str | None] | None = None) -> Period:
    """Measure the scored comments of some subreddits, or of all."""
    tallies = [
        one for one in store.overview.tallies() if subreddits is None or one.subreddit in subreddits
    ]
    comments: Counter[str | None] = Counter()
    for tally in tallies:
        comments[tally.subreddit] += tally.comments
    starts = store.subreddits.first_starts()
    moments = sorted(
        max(moment, starts.get(tally.subreddit or "", 0))
        for tally in tallies
        for moment in (tally.first, tally.last)
        if moment is not None
    )
    if not moments:
        return Period(comments, None, None, 0)
    # A gap in one of several subreddits leaves the bot reading the others.
    gaps = store.subreddits.gaps(next(iter(comments)) or "") if len(comments) == 1 else []
    seconds = sum(
        later - earlier
        for earlier, later in pairwise(moments)
        if later - earlier < HOLE and not any(earlier <= gap.since < later for gap in gaps)
    )
    return Period(comments, moments[0], moments[-1], seconds / DAY)
