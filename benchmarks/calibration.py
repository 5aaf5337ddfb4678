"""Does `hominem calibrate`'s interval hold? Calibrate on some days, then count the next week.

Weeks of traffic are dealt from an archive's real threads, each whole and at its own pace, so
reports come in the bursts that they really do. Days differ in how many threads they start.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import ceil, exp, sqrt
from statistics import fmean, median
from typing import Annotated, NamedTuple

import typer
from rich import print
from rich.table import Table

from bot.comment import DAY
from bot.config import Config
from bot.feedback.workload import WEEK, traffic
from bot.replay.replaying import replayed
from bot.store.scores import Scored

_THREAD_LIFE = 3  # days; later comments are left out
_DAILY_SWING = 0.3  # the standard deviation of the log of a day's volume
Thread = list[tuple[float, float]]  # each comment's seconds after the first, and attack score


class Coverage(NamedTuple):
    covered: int
    covered_if_independent: int
    got: float  # the medians, in reports a day
    low: float
    high: float


def coverage(
    threads: Sequence[Thread], comments_per_day: int, per_day: float, days: int, trials: int
) -> Coverage:
    rng = random.Random(0)
    budget = Config().reports_per_submission
    threads_per_day = comments_per_day / fmean(map(len, threads))
    # Scores far below any threshold that could be chosen would only slow the trials.
    scores = sorted((score for thread in threads for _, score in thread), reverse=True)
    lowest = scores[: ceil(len(scores) * 8 * per_day / comments_per_day)][-1]
    threads = [[one for one in thread if one[1] >= lowest] for thread in threads]
    results = []
    for _ in range(trials):
        scored = []
        for day in range(-_THREAD_LIFE, days + WEEK):
            rate = threads_per_day * rng.lognormvariate(-(_DAILY_SWING**2) / 2, _DAILY_SWING)
            start = float(day)
            while (start := start + rng.expovariate(rate)) < day + 1:
                name, thread = str(start), rng.choice(threads)
                scored += [
                    Scored(start * DAY + at, one, name, "", f"{name} {place}")
                    for place, (at, one) in enumerate(thread)
                ]
        scored.sort()
        past, future = (
            traffic((one for one in scored if first <= (one.created or 0) / DAY < last), "", budget)
            for first, last in ((0, days), (days, days + WEEK))
        )
        threshold = past.threshold(per_day)
        forecast = past.forecast(threshold)
        got = len(future.reported(threshold)) / WEEK
        naive = exp(1.96 * sqrt((1 / days + 1 / WEEK) / forecast.mean))
        inside = forecast.low <= got <= forecast.high
        results.append((inside, 1 / naive <= got / forecast.mean <= naive, got, forecast))
    return Coverage(
        sum(result[0] for result in results),
        sum(result[1] for result in results),
        median(result[2] for result in results),
        median(result[3].low for result in results),
        median(result[3].high for result in results),
    )


def threads_in(archives: Sequence[str]) -> list[Thread]:
    by_submission = defaultdict(list)
    for one in replayed(archives, Config()).scores.oldest_first(None):
        if one.created and one.submission:
            by_submission[one.submission].append((one.created, one.attack))
    return [
        [(at - some[0][0], one) for at, one in some if at - some[0][0] < _THREAD_LIFE * DAY]
        for some in by_submission.values()
    ]


def main(
    archives: Annotated[list[str], typer.Argument(metavar="ARCHIVE...")],
    per_day: float = 20,
    trials: int = 200,
) -> None:
    threads = threads_in(archives)
    print(f"{len(threads):,} threads, {sum(map(len, threads)):,} comments")
    table = Table(
        "Comments a day", "Days", "Interval", "Next week", "Inside (95% CI)", "If independent"
    )
    for comments_per_day, days in product((5_500, 550), (3, 7, 14)):
        found = coverage(threads, comments_per_day, per_day, days, trials)
        table.add_row(
            f"{comments_per_day:,}",
            str(days),
            f"{found.low:.1f} to {found.high:.1f}",
            f"{found.got:.1f}",
            f"{found.covered} of {trials} ({_wilson(found.covered, trials)})",
            f"{found.covered_if_independent} of {trials}",
        )
    print(table)


def _wilson(hits: int, trials: int) -> str:
    middle = (hits + 1.92) / (trials + 3.84)
    half = 1.96 * sqrt(hits * (trials - hits) / trials + 0.96) / (trials + 3.84)
    return f"{middle - half:.0%} to {middle + half:.0%}"


if __name__ == "__main__":
    typer.run(main)
