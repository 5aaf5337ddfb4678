"""Whether the bot earns its place: its decisions against people's, counted up."""

from collections import Counter
from collections.abc import Collection
from statistics import median
from typing import NamedTuple

from msgspec import Struct

from bot.outcomes.case import Case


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
    warnings_useful: int  # as marked in `review`
    warnings_needless: int

    def figures(self) -> list[Figure]:
        """In words, for `status` and the pages alike."""
        unread = f"; {self.unread:,} more were gone before the bot read them" * bool(self.unread)
        marks = f"; {self.warnings_useful:,} marked right, {self.warnings_needless:,} wrong"
        return [
            Figure(
                "Reports upheld",
                _percent(self.upheld_share),
                f"{self.upheld:,} of {self.reports:,};"
                f" {self.dismissed:,} dismissed, {self.unknown:,} unknown",
            ),
            Figure(
                "Attacks caught",
                _percent(self.caught_share),
                f"{self.caught:,} of {self.caught + self.missed:,} that moderators removed{unread}",
            ),
            Figure(
                "Minutes ahead",
                "–" if self.minutes_ahead is None else f"{self.minutes_ahead:,.0f}",
                f"of the moderators; the median of {self.timed:,}" if self.timed else "none timed",
            ),
            Figure(
                "Warnings borne out",
                _percent(_share(self.warnings_followed, self.warnings)),
                f"an attack followed {self.warnings_followed:,} of {self.warnings:,}"
                + marks * bool(self.warnings_useful + self.warnings_needless),
            ),
        ]


def scorecard(cases: Collection[Case]) -> Scorecard:
    reports = [case for case in cases if case.filed == "report"]
    warnings = [case for case in cases if case.filed == "warn"]
    outcomes = Counter(case.outcome for case in reports)
    marks = Counter(case.mark for case in warnings)
    attacks = [case for case in cases if case.removed_as_attack]
    read = [case for case in attacks if case.judgement.scores]
    caught = sum(case.filed == "report" for case in read)
    leads = [
        (case.ruling.at - case.report.at) / 60
        for case in reports
        if case.is_attack and case.ruling.state in ("attack", "unnamed")
        if case.ruling.at and case.report and case.report.at
    ]
    return Scorecard(
        reports=len(reports),
        upheld=outcomes["upheld"],
        dismissed=outcomes["dismissed"],
        unknown=outcomes["unknown"],
        upheld_share=_share(outcomes["upheld"], len(reports)),
        caught=caught,
        missed=len(read) - caught,
        unread=len(attacks) - len(read),
        caught_share=_share(caught, len(read)),
        minutes_ahead=median(leads) if leads else None,
        timed=len(leads),
        warnings=len(warnings),
        warnings_followed=sum(case.attack_followed for case in warnings),
        warnings_useful=marks["useful"],
        warnings_needless=marks["needless"],
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"
