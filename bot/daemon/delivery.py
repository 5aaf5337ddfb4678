"""Send the stored reports, each at most once, however Reddit or the process fails."""

from collections.abc import Callable, Collection, Mapping

import structlog
from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.config import Rules
from bot.daemon import retries
from bot.daemon.intake import KEEP_FLAGGED
from bot.daemon.sync import Sync
from bot.deciding import policy
from bot.reddit.client import Reddit, Rejected
from bot.report import Report, Status
from bot.store import Store

AT_ONCE = 20  # so that a backlog neither holds up the polls nor needs a long run of good luck
log = structlog.get_logger()


class Delivery:
    def __init__(self, store: Store, reddit: Reddit, sync: Sync, poll: float) -> None:
        self._store = store
        self._reddit = reddit
        self._sync = sync
        self._poll = poll
        self._now = reddit.clock.now

    def prepare(self, subreddits: Collection[str]) -> set[str]:
        """Choose the next reports to send, and fetch their comments.

        An earlier attempt may have landed, a person may have acted, or the words may have changed.
        """
        waiting = (one for one in self._store.reports.waiting() if one.subreddit in subreddits)
        due = retries.due(waiting, self._now())
        ready = {report.id for report in due[:AT_ONCE]}
        if not ready:
            return ready
        account = self._reddit.name().lower()
        landed = {
            one.comment.id: reason
            for one in self._sync.refresh(ready)
            for reporter, reason in one.reports
            if reporter == account
        }
        with self._store.transaction():
            for report in self._waiting(landed):
                self._conclude(report, "sent")
                if landed[report.id] != report.reason:  # The comment was edited since.
                    self._store.comments.make_due(report.id)
        return ready

    def send(self, ready: Collection[str]) -> None:
        """File those of the prepared reports that are still worth filing."""
        comments = self._store.comments.get(ready)
        for report in self._waiting(ready):
            if why := _pointless(report, comments[report.id], self._now()):
                self._conclude(report, "dropped", why)
            else:
                self._attempt(report)

    def withdraw(self, live: Collection[str]) -> None:
        """Drop what an earlier start left waiting in subreddits that are no longer live."""
        for report in self._store.reports.waiting():
            if report.subreddit not in live:
                self._conclude(report, "dropped", "no_longer_live")

    def drop_ignored(
        self, subreddit: str, rules: Rules, flairs: Callable[[set[str]], Mapping[str, str | None]]
    ) -> None:
        """Drop what is held or waiting on users and threads that the team has since ignored."""
        unsent = self._store.reports.unsent(subreddit, self._now() - DAY)
        comments = self._store.comments.get(one.id for one in unsent)
        flair = flairs({one.submission for one in unsent if one.submission and rules.ignore_flairs})
        for report in unsent:
            skip = policy.skip(comments[report.id], rules, flair.get(report.submission or ""))
            if skip and skip.why.startswith("ignored_"):
                self._conclude(report, "dropped", skip.why)

    def _waiting(self, ids: Collection[str]) -> list[Report]:
        return [report for report in self._store.reports.waiting() if report.id in ids]

    def _attempt(self, report: Report) -> None:
        """Store the attempt and then make it, so that a failure leaves the report waiting."""
        now = self._now()
        tried = retries.begin(replace(report, at=now), now, self._poll, self._store.reports.upsert)
        try:
            self._reddit.report(report.id, report.reason or "")
        except Rejected as rejection:
            self._conclude(tried, "failed", str(rejection))
        else:
            self._conclude(tried, "sent")

    def _conclude(self, report: Report, status: Status, note: str | None = None) -> None:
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
    return "stale" if now - (report.queued or now) > KEEP_FLAGGED else None
