"""Keep each subreddit's ledger in step with the stored reports."""

from collections.abc import Callable, Collection
from functools import partial

from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.config import Rules
from bot.deciding.budgets import Ledger
from bot.decision import Decision, Judgement, has_listed_words, why_reported
from bot.outcomes.removals import notice_action
from bot.outcomes.repeats import earlier_reports
from bot.report import Claim, History, Report
from bot.store import Store
from models.serving.scores import Scores


def as_released(held: Judgement) -> Judgement:
    """Restate the judgement on a held report that has since gone out."""
    why = why_reported(has_listed_words(held.scores))
    return replace(held, decision=Decision("report", why, held.decision.reason))


class Budgeting:
    """Enters reports in the store and the ledgers. Dry-run and live have separate budgets."""

    def __init__(
        self,
        store: Store,
        rules: Callable[[str | None], Rules],
        live: Collection[str],
        announce: Callable[[Report], None],
    ) -> None:
        """`announce` is called with each held report that goes out."""
        self._store = store
        self._rules = rules
        self._live = live
        self._announce = announce
        self._ledgers: dict[str | None, Ledger] = {}
        self._holding: set[Ledger] = set()

    def reopen(self, now: float) -> None:
        """Count afresh from the store, and release whatever there is room for now."""
        self._ledgers = {}
        holding = self._store.reports.subreddits_holding(now - DAY)
        self._holding = {self._ledger(subreddit, now) for subreddit in holding}

    def advance(self, now: float) -> None:
        """Release what there has been room for up to now, each at the moment when there was."""
        for ledger in self._holding:
            ledger.advance(now)
        self._holding = {ledger for ledger in self._holding if ledger.is_holding}

    def history(self, comment: Comment, exchange: str | None, now: float | None) -> History:
        """Gather what the policy asks of the past. Without a time there is no day to count in."""
        live = comment.subreddit in self._live
        used, repeats = (0, 0), 0
        if now is not None:
            (ledger := self._ledger(comment.subreddit, now)).advance(now)
            used = ledger.used(comment.submission)
            repeats = earlier_reports(self._store, comment, ledger.rules, live, now)
        past = self._store.reports.history(comment, exchange, live, now)
        return replace(past, reports=used[0], open_in_submission=used[1], by_author=repeats)

    def enter(self, report: Report, scores: Scores) -> None:
        """Store a new report, or give the comment's new words to the one that is waiting."""
        if report.live and self._store.reports.reword(report):
            return
        self._store.reports.upsert(report)
        if report.action == "report" and report.at is not None:
            claim = Claim(report.id, report.at, report.submission, scores.attack, scores.grave)
            ledger = self._ledgers[report.subreddit]
            ledger.add(claim, held=report.status == "held")
            if ledger.is_holding:
                self._holding.add(ledger)

    def read_notice(self, notice: Comment, now: float) -> None:
        """Settle the comment that a removal notice answers. An archive has no other sign."""
        if removal := notice_action(notice):
            self._store.comments.settle_once(removal.comment, now)
            if ledger := self._ledgers.get(notice.subreddit):
                ledger.settle(removal.comment, now)

    def _ledger(self, subreddit: str | None, now: float) -> Ledger:
        if subreddit not in self._ledgers:
            live = subreddit in self._live
            ledger = Ledger(self._rules(subreddit), partial(self._release, live))
            for claim, held, settled in self._store.reports.claims(subreddit, live, now):
                ledger.add(claim, held=held, settled=settled)
            ledger.fill(now)
            self._ledgers[subreddit] = ledger
        return self._ledgers[subreddit]

    def _release(self, live: bool, claim: Claim) -> None:
        status = "waiting" if live else "dry_run"
        self._announce(self._store.reports.release(claim.id, status, claim.at))
