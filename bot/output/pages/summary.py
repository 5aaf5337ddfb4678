"""Work out the figures at the top of a page, and the users and threads with most flags."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from markupsafe import Markup

from bot.feedback.scorecard import Figure, scorecard
from bot.feedback.workload import FEWEST_DAYS, FEWEST_REPORTS
from bot.output.pages.numbers import number
from bot.output.pages.period import Period, period
from bot.output.pages.rows import DEMO_SUBREDDIT
from bot.output.pages.views import View
from bot.store import Store
from models.data.split import fingerprint
from models.serving.folder import Card

_MOST_RANKED = 10
_FEW_COMMENTS_A_DAY = 50


class Ranked(NamedTuple):
    value: str  # what the filter is set to
    label: str
    flags: int


class Summary(NamedTuple):
    subreddits: list[str]  # the busiest first
    comments: int
    pace: Figure
    score: list[Figure]  # empty where there is no verdict to go by
    familiar: int  # attacks in submissions that the model was trained on
    authors: list[Ranked]
    threads: list[Ranked]
    weights: str

    @property
    def is_demo(self) -> bool:
        return DEMO_SUBREDDIT in self.subreddits


def summarise(store: Store, card: Card, views: Mapping[str, View], *, archive: bool) -> Summary:
    """Sum up the views. An archive gets a score only if it holds verdicts."""
    cases = [row.case for row in views["all"].rows]
    flags = views["flags"].rows
    seen = period(store)
    judged = not archive or any(case.ruling.state or case.is_attack for case in cases)
    figures = scorecard(cases).figures(_link) if judged else []
    trained_on = set(card.trained_on)
    return Summary(
        subreddits=[name for name, _ in seen.comments.most_common() if name],
        comments=seen.comments.total(),
        pace=_pace(seen, len(views["reports"].rows), archive=archive),
        score=[Figure(*map(Markup, figure)) for figure in figures],
        familiar=sum(
            fingerprint(f"t3_{case.comment.submission}") in trained_on
            for case in cases
            if case.attack_score(card.id) is not None
        ),
        authors=_ranked((row.subject.author, f"u/{row.subject.author}") for row in flags),
        threads=_ranked((row.comment.submission, row.title) for row in flags),
        weights=card.id,
    )


def _link(view: str, words: str) -> Markup:
    return Markup('<a href="?view={}">{}</a>').format(view, words)


def _pace(seen: Period, reports: int, *, archive: bool) -> Figure:
    """Give reports a day with their dates, or say why they cannot be told."""
    label = "Reports a day"
    if seen.first is None or seen.last is None:
        why = "the comments have no times" if seen.comments else "no comment has been scored"
        return Figure(label, "–", why)
    dates = " to ".join(dict.fromkeys(map(_date, (seen.first, seen.last))))
    if seen.days < FEWEST_DAYS:
        return Figure(label, "–", f"{dates}: too short to tell, which takes {FEWEST_DAYS} days")
    daily = seen.comments.total() / seen.days
    caveat = ""
    if archive and daily < _FEW_COMMENTS_A_DAY:
        caveat = f". Too thin to tell: only {number(daily)} comments a day, so perhaps a sample"
    elif reports < FEWEST_REPORTS:
        caveat = f". A rough figure, from under {FEWEST_REPORTS} reports"
    return Figure(label, _link("reports", number(reports / seen.days)), dates + caveat)


def _date(moment: float) -> str:
    """Write a date that no line break can part."""
    date = datetime.fromtimestamp(moment, UTC)
    return f"{date.day} {date:%b %Y}".replace(" ", "\N{NO-BREAK SPACE}")


def _ranked(labelled: Iterable[tuple[str | None, str]]) -> list[Ranked]:
    pairs = [(value, label) for value, label in labelled if value]
    labels = dict(pairs)
    counts = Counter(value for value, _ in pairs).most_common(_MOST_RANKED)
    return [Ranked(value, labels[value] or value, flags) for value, flags in counts]
