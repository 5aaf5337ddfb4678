"""How many reports a threshold means, judged from past scores. Pure."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from math import exp, floor, sqrt
from statistics import variance
from typing import NamedTuple

from msgspec import Struct

from bot.comment import DAY
from bot.store.scores import Scored
from bot.store.subreddits import Gap
from models.serving.folder import LOWEST_THRESHOLD

WEEK = 7  # the days that a forecast is for
FEWEST_DAYS = 3
FEWEST_REPORTS = 30
_HOLE = 7 * DAY  # a silence this long is a hole between archives, not a quiet subreddit


class Candidate(NamedTuple):
    """A comment that some threshold would report."""

    attack: float
    submission: str | None
    day: float  # into the time observed


class Forecast(Struct, frozen=True):
    """Reports a day."""

    mean: float
    low: float  # a 95% interval for the mean of the next week
    high: float
    quietest: float  # of the days observed
    busiest: float


class Traffic(Struct, frozen=True, kw_only=True):
    comments: int
    other_weights: int  # comments left out, since their scores mean something else
    days: float  # 0 if no comment says when it was posted
    candidates: list[Candidate]  # strongest first

    def reported(self, threshold: float) -> list[Candidate]:
        return list(takewhile(lambda one: one.attack >= threshold, self.candidates))

    def threshold(self, per_day: float) -> float:
        """The one that comes nearest, with no more digits than it needs."""
        wanted = per_day * self.days
        scores = [one.attack for one in self.candidates]
        if wanted >= len(scores):
            return LOWEST_THRESHOLD
        # A threshold cannot part equal scores.
        cuts = [at for at in range(1, len(scores)) if scores[at - 1] > scores[at]]
        cut = min([*cuts, len(scores)], key=lambda at: abs(at - wanted))
        last, following = scores[cut - 1], scores[cut] if cut < len(scores) else 0
        rounded = (floor(last * 10.0**digits) / 10.0**digits for digits in range(3, 16))
        return next((one for one in rounded if following < one <= last), last)

    def forecast(self, threshold: float) -> Forecast:
        """Reports come in bursts, by thread and by day. The two spreads overlap, but are added:
        threads run on for days, so either alone gives too narrow an interval."""
        reported = self.reported(threshold)
        slices = round(self.days)
        counts = Counter(min(int(one.day / self.days * slices), slices - 1) for one in reported)
        daily = [counts[day] for day in range(slices)]
        threads = Counter(one.submission or one for one in reported).values()
        # Each is how many times as variable the count is as that of independent comments.
        by_thread = sum(size**2 for size in threads) / len(reported)
        by_day = variance(daily) * slices / len(reported)
        mean = len(reported) / self.days
        error = sqrt(1 / len(reported) + 1 / (mean * WEEK))
        spread = exp(error * sqrt(1.96**2 * by_thread + _student(slices - 1) ** 2 * by_day))
        scale = slices / self.days
        return Forecast(mean, mean / spread, mean * spread, min(daily) * scale, max(daily) * scale)


def traffic(
    scored: Iterable[Scored], model: str, per_submission: int, gaps: Sequence[Gap] = ()
) -> Traffic:
    """`scored` comes oldest first. Time counts only while these weights were reading."""
    comments: Counter[str] = Counter()
    candidates: dict[str, list[Candidate]] = {"dated": [], "undated": []}
    seconds, previous = 0.0, None
    for one in scored:
        kind = "other" if one.model != model else "undated" if one.created is None else "dated"
        comments[kind] += 1
        if kind == "dated" and previous is not None and one.created is not None:
            step = one.created - previous
            if step < _HOLE and not any(previous <= gap.since < one.created for gap in gaps):
                seconds += step
        previous = one.created
        if kind != "other" and one.attack >= LOWEST_THRESHOLD:
            candidates[kind].append(Candidate(one.attack, one.submission, seconds / DAY))

    kind = "dated" if comments["dated"] else "undated"
    used: Counter[tuple[str, int]] = Counter()
    within_budget = []
    for candidate in sorted(candidates[kind], key=lambda one: -one.attack):
        if kind == "dated" and candidate.submission:
            used[key := (candidate.submission, int(candidate.day))] += 1
            if used[key] > per_submission:
                continue
        within_budget.append(candidate)
    return Traffic(
        comments=comments[kind],
        other_weights=comments["other"],
        days=seconds / DAY,
        candidates=within_budget,
    )


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t (Abramowitz and Stegun, 26.7.5)."""
    return sum(
        term / freedom**power for power, term in enumerate((1.96, 2.372, 2.823, 2.556, 1.59))
    )
