"""Work out from past scores what a threshold would have filed, under the bot's own budgets."""

import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import exp, floor, sqrt
from statistics import variance

import numpy as np
from msgspec import Struct

from bot.comment import DAY
from bot.config import Rules
from bot.deciding.budgets import Ledger
from bot.report import Claim
from bot.store.scores import Candidates, Scored, Timeline
from bot.store.subreddits import Gap
from models.serving.folder import LOWEST_THRESHOLD, Card

WEEK = 7  # the days that a forecast is for
FEWEST_DAYS = 3
FEWEST_REPORTS = 30
HOLE = 7 * DAY  # a silence this long is a hole between archives, not a quiet subreddit


def would_file(
    found: Candidates, rules: Callable[[str | None], Rules], card: Card, threshold: float | None
) -> list[Scored]:
    """List the comments that the bot would report. None stands for each subreddit's threshold."""
    by_subreddit = defaultdict(list)
    for one in found.scored:
        if one.model == card.id:
            by_subreddit[one.subreddit].append(one)
    filed = []
    for subreddit, scored in by_subreddit.items():
        own = rules(subreddit)
        filed += _filed(scored, threshold or own.attack_threshold_for(card), own, found.until)
    return filed


def _filed(scored: Sequence[Scored], threshold: float, rules: Rules, until: float) -> list[Scored]:
    """Run one subreddit's comments, and moderators' actions on them, through its budgets."""
    flagged = [
        one for one in scored if (one.attack >= threshold or one.always_report) and not one.approved
    ]
    filed: set[str] = set()
    ledger = Ledger(rules, release=lambda claim: filed.add(claim.id))
    # A comment with no time comes first, and there is no day to count it in.
    posted = [(one.created or 0, False, one) for one in flagged]
    settled = [(one.settled, True, one) for one in flagged if one.settled]
    for now, settles, one in sorted(posted + settled, key=lambda event: event[:2]):
        if settles:
            ledger.settle(one.id, now)
            continue
        ledger.advance(now)
        claim = Claim(one.id, now, one.submission, one.attack, one.grave)
        if has_room := ledger.has_room(claim):
            filed.add(one.id)
        if one.created is not None:
            ledger.add(claim, held=not has_room)
    ledger.advance(until)
    return [one for one in flagged if one.id in filed]


class Forecast(Struct, frozen=True):
    """The number of reports to expect in a day."""

    mean: float
    low: float  # a 95% interval for the mean of the next week
    high: float
    quietest: float  # of the days observed
    busiest: float


class Traffic(Struct, frozen=True, kw_only=True):
    """The comments that one set of weights has scored in one subreddit."""

    comments: int
    other_weights: int  # comments left out, since their scores mean something else
    dated: bool  # else no comment says when it was posted
    days: float
    candidates: Candidates
    day_of: dict[str, float]  # how far into the time observed each candidate came
    per_submission: int

    def reported(self, threshold: float, per_day: int = sys.maxsize) -> list[Scored]:
        """List what a threshold would have filed, by default with no budget for the day."""
        rules = Rules(reports_per_day=per_day, reports_per_submission=self.per_submission)
        return _filed(self.candidates.scored, threshold, rules, self.candidates.until)

    def threshold(self, per_day: float) -> float:
        """Find the threshold that comes nearest, with no more digits than it needs."""
        wanted = per_day * self.days
        scores = sorted(
            {max(one.attack, LOWEST_THRESHOLD) for one in self.candidates.scored}, reverse=True
        )
        count = cache(lambda score: len(self.reported(score)))
        enough = bisect_left(scores, wanted, key=count)
        if enough == len(scores):
            return LOWEST_THRESHOLD
        cut = min(max(enough - 1, 0), enough, key=lambda at: abs(count(scores[at]) - wanted))
        last, following = scores[cut], scores[cut + 1] if cut + 1 < len(scores) else 0
        rounded = (floor(last * 10.0**digits) / 10.0**digits for digits in range(3, 16))
        return next((one for one in rounded if following < one <= last), last)

    def forecast(self, threshold: float) -> Forecast:
        """Forecast next week's reports, which come in bursts by thread and by day.

        The two spreads overlap, but are added: threads run on for days, so either alone gives too
        narrow an interval.
        """
        reported = self.reported(threshold)
        slices = round(self.days)
        shares = (self.day_of[one.id] / self.days for one in reported)
        counts = Counter(min(int(share * slices), slices - 1) for share in shares)
        daily = [counts[day] for day in range(slices)]
        threads = Counter(one.submission or one.id for one in reported).values()
        # Each is how many times as variable the count is as that of independent comments.
        by_thread = sum(size**2 for size in threads) / len(reported)
        by_day = variance(daily) * slices / len(reported)
        mean = len(reported) / self.days
        error = sqrt(1 / len(reported) + 1 / (mean * WEEK))
        spread = exp(error * sqrt(1.96**2 * by_thread + _student(slices - 1) ** 2 * by_day))
        scale = slices / self.days
        return Forecast(mean, mean / spread, mean * spread, min(daily) * scale, max(daily) * scale)


def traffic(
    scored: Iterable[Scored],
    model: str,
    per_submission: int,
    gaps: Sequence[Gap] = (),
    timeline: Timeline | None = None,
) -> Traffic:
    """Sum up scores that come oldest first. Time counts only while these weights were reading.

    Given the timeline of all comments, `scored` need only have the highest scores.
    """
    scored = list(scored)
    timeline = timeline or Timeline(
        np.array([one.created for one in scored], float),
        np.array([one.model == model for one in scored], bool),
    )
    has_time = ~np.isnan(timeline.created)
    created, own = timeline.created[has_time], timeline.own[has_time]
    steps = np.diff(created, prepend=created[:1])
    steps[~own | (steps >= HOLE)] = 0
    after_gaps = np.searchsorted(created, [gap.since for gap in gaps], side="right")
    steps[after_gaps[after_gaps < len(steps)]] = 0
    days = np.cumsum(steps) / DAY

    dated = bool(own.any())
    candidates = [
        one
        for one in scored
        if one.model == model and (one.created is not None) == dated
        if one.attack >= LOWEST_THRESHOLD or one.always_report
    ]
    moments = {one.id: one.created for one in candidates if one.created is not None}
    reached = np.interp(list(moments.values()), created, days).tolist() if moments else []
    return Traffic(
        comments=int((own if dated else timeline.own).sum()),
        other_weights=int((~timeline.own).sum()),
        dated=dated,
        days=float(days[-1]) if dated else 0,
        candidates=Candidates(candidates, until=float(created[-1]) if len(created) else 0),
        day_of=dict(zip(moments, reached, strict=True)),
        per_submission=per_submission,
    )


def _student(freedom: int) -> float:
    """Give the 97.5th percentile of Student's t (Abramowitz and Stegun, 26.7.5)."""
    return sum(
        term / freedom**power for power, term in enumerate((1.96, 2.372, 2.823, 2.556, 1.59))
    )
