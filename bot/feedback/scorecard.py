"""Count the bot's decisions against people's, to show whether it earns its place."""

from collections.abc import Callable, Collection
from statistics import median
from typing import NamedTuple

from msgspec import Struct

from bot.outcomes.case import Case


def _minutes_ahead(case: Case) -> float | None:
    """Give the time from a filed report to the comment's removal by a person."""
    removed = case.is_attack and case.ruling.state in ("attack", "unnamed")
    if case.filed == "report" and removed and case.ruling.at and case.report and case.report.at:
        return (case.ruling.at - case.report.at) / 60
    return None


COUNTED: dict[str, Callable[[Case], bool]] = {
    "reports": lambda case: case.filed == "report",
    "upheld": lambda case: case.filed == "report" and case.outcome == "upheld",
    "dismissed": lambda case: case.filed == "report" and case.outcome == "dismissed",
    "unknown": lambda case: case.filed == "report" and case.outcome == "unknown",
    "caught": lambda case: case.caught is True,
    "missed": lambda case: case.caught is False,
    "unread": lambda case: not case.judgement.scores and case.removed_as_attack,
    "timed": lambda case: _minutes_ahead(case) is not None,
    "warnings": lambda case: case.filed == "warn",
    "warnings_followed": lambda case: case.filed == "warn" and case.outcome == "attack_followed",
    "warnings_on_attacks": lambda case: case.filed == "warn" and bool(case.is_attack),
    "warnings_useful": lambda case: case.filed == "warn" and case.answers("warning") == {"useful"},
    "warnings_needless": lambda case: (
        case.filed == "warn" and case.answers("warning") == {"needless"}
    ),
    "disputed": lambda case: case.disputed,
}
"""Which cases each count of the scorecard takes in. The pages list cards by the same tests."""


class Figure(NamedTuple):
    label: str
    value: str
    counts: str


class Scorecard(Struct, frozen=True, kw_only=True):
    reports: int
    upheld: int
    dismissed: int
    unknown: int
    upheld_share: float | None  # of all reports: in a dry-run nobody is asked, so few are dismissed
    caught: int  # of the comments removed as attacks
    missed: int
    unread: int  # removed as attacks, but down before the bot could read them
    caught_share: float | None
    minutes_ahead: float | None  # the median, from a report to a person's removal
    timed: int
    warnings: int
    warnings_followed: int  # by an attack
    warnings_on_attacks: int  # on a comment that was itself an attack
    warnings_useful: int  # as marked in `review`
    warnings_needless: int
    disputed: int  # comments on which moderators' marks disagree

    def figures(self, link: Callable[[str, str], str] = lambda _, words: words) -> list[Figure]:
        """Put the score in words. A page passes `link`, to tie each phrase to the count's name."""

        def count(name: str, words: str = "") -> str:
            return link(name, f"{getattr(self, name):,} {words}".strip())

        def any_of(name: str, words: str) -> str:
            return f"; {count(name, words)}" if getattr(self, name) else ""

        minutes = "–" if self.minutes_ahead is None else f"{self.minutes_ahead:,.0f}"
        followed = _share(self.warnings_followed, self.warnings)
        return [
            Figure(
                "Reports upheld",
                link("upheld", _percent(self.upheld_share)),
                f"{count('upheld')} of {count('reports')};"
                f" {count('dismissed', 'dismissed')}, {count('unknown', 'unknown')}",
            ),
            Figure(
                "Attacks caught",
                link("caught", _percent(self.caught_share)),
                f"{count('caught')} of {self.caught + self.missed:,} that moderators removed"
                + any_of("missed", "missed")
                + any_of("unread", "more were gone before the bot read them"),
            ),
            Figure(
                "Minutes ahead",
                link("timed", minutes),
                f"of the moderators; the median of {count('timed')}"
                if self.timed
                else "none timed",
            ),
            Figure(
                "Warnings borne out",
                link("warnings_followed", _percent(followed)),
                f"an attack followed {count('warnings_followed')} of {count('warnings')}"
                + any_of("warnings_on_attacks", "landed on an attack")
                + any_of("warnings_useful", "marked worth a look")
                + any_of("warnings_needless", "marked not worth a look"),
            ),
        ]


def scorecard(cases: Collection[Case]) -> Scorecard:
    counts = {name: sum(map(counted, cases)) for name, counted in COUNTED.items()}
    leads = [lead for lead in map(_minutes_ahead, cases) if lead is not None]
    return Scorecard(
        **counts,
        upheld_share=_share(counts["upheld"], counts["reports"]),
        caught_share=_share(counts["caught"], counts["caught"] + counts["missed"]),
        minutes_ahead=median(leads) if leads else None,
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"
