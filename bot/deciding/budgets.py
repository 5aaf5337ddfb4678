"""Count reports against the budgets, and give a place that comes free to the worst one held back.

The daemon, `replay`, `calibrate` and the pages all count with this. Times come in as arguments.
"""

from collections import Counter, deque
from collections.abc import Callable

from bot.comment import DAY
from bot.config import Rules
from bot.report import Claim

CEILING = 5
"""Grave attacks are reported until a budget has been used this many times over."""


def is_used_up(budget: int, used: int, grave: bool) -> bool:
    """Say whether a budget has no place left for one more report."""
    return used >= budget * (CEILING if grave else 1)


class Ledger:
    """One subreddit's reports of attacks in the last 24 hours. Calls come in time order."""

    def __init__(self, rules: Rules, release: Callable[[Claim], object]) -> None:
        """`release` is called with each held claim that gets a place, dated when it did."""
        self.rules = rules
        self._release = release
        self._filed: deque[Claim] = deque()  # oldest first
        self._open: dict[str, str] = {}  # the submission of each that no moderator has settled
        self._open_in: Counter[str | None] = Counter()
        self._held: dict[str, Claim] = {}  # oldest first

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def used(self, submission: str | None) -> tuple[int, int]:
        """Count the places taken in the day's budget, and in a submission's."""
        return len(self._filed), self._open_in[submission]

    def has_room(self, claim: Claim) -> bool:
        today, in_submission = self.used(claim.submission)
        return not (
            is_used_up(self.rules.reports_per_day, today, claim.grave)
            or is_used_up(self.rules.reports_per_submission, in_submission, claim.grave)
        )

    def add(self, claim: Claim, *, held: bool, settled: bool = False) -> None:
        """Enter a report that was filed, or that was held back."""
        if not held:
            self._filed.append(claim)
        if settled:
            return
        if held:
            self._held[claim.id] = claim
        elif claim.submission:
            self._open[claim.id] = claim.submission
            self._open_in[claim.submission] += 1

    def settle(self, comment: str, now: float) -> None:
        """Free a comment's place in its submission, since a moderator has dealt with it."""
        self.advance(now)
        self._held.pop(comment, None)
        if self._close(comment):
            self.fill(now)

    def advance(self, now: float) -> None:
        """Let time pass. Each report gives up its places when it is a day old."""
        while self._filed and (freed := self._filed[0].at + DAY) <= now:
            self._close(self._filed.popleft().id)
            self.fill(freed)
        self._give_up(now)

    def fill(self, now: float) -> None:
        """Give whatever places are free to the held reports: grave first, then by score."""
        self._give_up(now)
        for claim in sorted(self._held.values(), key=lambda one: (not one.grave, -one.attack)):
            if is_used_up(self.rules.reports_per_day, len(self._filed), claim.grave):
                break
            if self.has_room(claim):
                del self._held[claim.id]
                self.add(released := claim._replace(at=now), held=False)
                self._release(released)

    def _give_up(self, now: float) -> None:
        while self._held and (oldest := next(iter(self._held.values()))).at + DAY <= now:
            del self._held[oldest.id]

    def _close(self, comment: str) -> bool:
        if submission := self._open.pop(comment, None):
            self._open_in[submission] -= 1
            if not self._open_in[submission]:
                del self._open_in[submission]
        return submission is not None
