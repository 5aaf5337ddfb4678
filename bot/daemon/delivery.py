"""Send the stored reports, each at most once, however Reddit or the process fails."""

from collections.abc import Callable, Collection

import structlog
from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.daemon.sync import Sync
from bot.reddit.client import Outage, Reddit, Rejected
from bot.report import Report, Status
from bot.store import Store

MOST_ATTEMPTS = 8
AT_ONCE = 20  # so that a backlog neither holds up the polls nor needs a long run of good luck
log = structlog.get_logger()


class Delivery:
    def __init__(
        self, store: Store, reddit: Reddit, clock: Callable[[], float], first_retry: float
    ) -> None:
        self._store = store
        self._reddit = reddit
        self._clock = clock
        self._first_retry = first_retry

    def send(self, live: Collection[str]) -> None:
        """Look at each comment first: an earlier attempt may have landed, or a person acted."""
        now = self._clock()
        due = [
            one
            for one in self._store.reports.waiting()
            if one.subreddit in live and one.retry_at <= now
        ]
        ready = {report.id for report in due[:AT_ONCE]}
        if not ready:
            return
        found, landed = self._reddit.fetch_with_reports(ready)
        Sync(self._store, self._reddit).refresh(ready, found, now)
        comments = self._store.comments.get(ready)
        # Read them again: the refresh clears a reason whose words are gone.
        for report in (report for report in self._store.reports.waiting() if report.id in ready):
            if report.id in landed:
                self._settle(report, "sent")
            elif why := _pointless(report, comments[report.id], now):
                self._settle(report, "dropped", why)
            elif report.attempts >= MOST_ATTEMPTS:
                self._settle(report, "failed", "too_many_attempts")
            else:
                self._attempt(report)

    def withdraw(self, live: Collection[str]) -> None:
        """Drop what an earlier start left waiting in subreddits that are no longer live."""
        for report in self._store.reports.waiting():
            if report.subreddit not in live:
                self._settle(report, "dropped", "no_longer_live")

    def _attempt(self, report: Report) -> None:
        now = self._clock()
        retry_at = now + self._first_retry * 2**report.attempts
        tried = replace(report, at=now, attempts=report.attempts + 1, retry_at=retry_at)
        self._store.reports.upsert(tried)
        try:
            self._reddit.report(report.id, report.reason or "")
        except Rejected as rejection:
            self._settle(tried, "failed", str(rejection))
        except Outage as outage:
            if outage.pause is not None:  # never carried out, so not an attempt
                self._store.reports.upsert(replace(report, retry_at=retry_at))
            raise
        else:
            self._settle(tried, "sent")

    def _settle(self, report: Report, status: Status, note: str | None = None) -> None:
        self._store.reports.upsert(replace(report, status=status, note=note))
        level = log.error if status == "failed" else log.info
        level(f"report_{status}", comment=report.id, subreddit=report.subreddit, why=note)


def _pointless(report: Report, comment: Comment, now: float) -> str | None:
    if comment.deleted:
        return "deleted"
    if comment.removed or not comment.has_text:
        return "removed"
    if comment.approved:
        return "approved"
    if report.reason is None:
        return "edited"
    return "stale" if now - (report.at or now) > 3 * DAY else None
