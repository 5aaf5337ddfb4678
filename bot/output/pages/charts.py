"""Lay out for a chart what the bot would have filed at each threshold."""

from collections.abc import Collection
from math import ceil, floor, log10
from typing import NamedTuple

from bot.config import Config
from bot.feedback.workload import FEWEST_DAYS, would_file
from bot.outcomes.case import Case
from bot.output.pages.numbers import rounded_down
from bot.output.pages.period import period
from bot.store import Store
from models.serving.folder import Card

_STEPS = 60
_RANGE = 100  # the heaviest workload on a chart is about this many times the lightest but one
_LOWEST_SHOWN = 0.5  # unless the threshold in force is lower


class Point(NamedTuple):
    threshold: float
    reports: int
    held: int  # comments that reach the threshold and would not be filed
    caught: int


class Chart(NamedTuple):
    """The choices for one `attack_threshold` line of the config."""

    subreddit: str | None  # None for all those that go by the line at the top
    points: list[Point]  # from the lightest workload to the heaviest
    now: int  # which of them is the threshold in force
    is_set: bool  # by the config, where otherwise the model's own is in force
    days: float  # 0 if there are too few to speak of a day
    attacks: int
    filed: int  # what the bot really filed, perhaps under other settings
    caught: int

    @property
    def workloads(self) -> list[float]:
        return [point.reports / (self.days or 1) for point in self.points]

    @property
    def catches(self) -> list[float]:
        return [100 * point.caught / self.attacks for point in self.points]

    @property
    def top(self) -> float:
        """Give a round number for the top of the axis of workloads."""
        most = max(self.workloads)
        unit: float = 10.0 ** floor(log10(most or 1))
        return next(step * unit for step in (1, 2, 4, 6, 8, 10, 20) if step * unit >= most)


def charts(store: Store, config: Config, card: Card, cases: Collection[Case]) -> list[Chart]:
    """Make a chart for each subreddit with a threshold of its own, and one for the rest."""
    groups: dict[str | None, set[str | None]] = {}
    for name, _ in period(store).comments.most_common():
        has_own = "attack_threshold" in config.overrides.get(name or "", {})
        groups.setdefault(name if has_own else None, set()).add(name)
    return [_chart(store, config, card, cases, *group) for group in groups.items()]


def _chart(
    store: Store,
    config: Config,
    card: Card,
    cases: Collection[Case],
    name: str | None,
    subreddits: Collection[str | None],
) -> Chart:
    current = config.rules(name).attack_threshold_for(card)
    found = store.scores.candidates(min(_LOWEST_SHOWN, current))
    scored = [one for one in found.scored if one.subreddit in subreddits and one.model == card.id]
    found = found._replace(scored=scored)
    scores = sorted((one.attack for one in scored), reverse=True)
    here = [case for case in cases if case.comment.subreddit in subreddits]
    attacks = {case.comment.id for case in here if case.attack_score(card.id) is not None}

    def point(threshold: float) -> Point:
        filed = {one.id for one in would_file(found, config.rules, card, threshold)}
        reaching = sum(score >= threshold for score in scores)
        return Point(threshold, len(filed), reaching - len(filed), len(filed & attacks))

    thresholds = sorted({current, *_by_rank(scores)}, reverse=True)
    days = period(store, subreddits).days
    return Chart(
        subreddit=name,
        points=list(map(point, thresholds)),
        now=thresholds.index(current),
        is_set=config.rules(name).attack_threshold is not None,
        days=days if days >= FEWEST_DAYS else 0,
        attacks=len(attacks),
        filed=sum(case.filed == "report" for case in here),
        caught=sum(case.caught is True for case in here),
    )


def _by_rank(scores: list[float]) -> list[float]:
    """Choose thresholds that each flag a like share more, however near 1 the scores lie."""
    ranks = (ceil(len(scores) / _RANGE ** (step / _STEPS)) for step in range(_STEPS + 1))
    return [rounded_down(scores[rank - 1]) for rank in (1, *ranks) if scores]
