"""Keep the store in step with Reddit: comments, parents, edits, deletions, titles, the mod log."""

from collections.abc import Collection, Iterable

import structlog
from cachetools import TTLCache
from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.config import Config
from bot.daemon.intake import KEEP_FLAGGED, absorb, is_recent
from bot.daemon.mod_log import ModLog
from bot.outcomes.actions import notice_actions
from bot.reddit.client import PAGE, Reddit
from bot.reddit.sighting import Sighting
from bot.store import Store
from bot.store.subreddits import Gap

KEEP_TEXT = 3 * DAY
_KNOWN_RUN = 10  # known comments that show the listing is caught up with; one could be a repeat
_FULL_LISTING = 950  # Reddit's listings end near 1,000
_MOST_LOOKS = 5 * PAGE
_FLAIRS_KEPT = 60  # seconds, so that a flair which a moderator adds soon counts
log = structlog.get_logger()


class Sync:
    def __init__(self, store: Store, reddit: Reddit, config: Config) -> None:
        self._store = store
        self._reddit = reddit
        self._config = config
        self._mod_log = ModLog(store, reddit, config)
        self._now = reddit.clock.now
        self._flairs: TTLCache[str, str | None] = TTLCache(10_000, _FLAIRS_KEPT, self._now)

    def read_new(self, subreddit: str, *, sweep: bool = False) -> None:
        """Read back to what is known. A sweep reads on, for comments that were listed late."""
        comments, since = self._store.comments, self._since(subreddit)

        def enough(page: list[Comment]) -> bool:
            tail = page[-_KNOWN_RUN:]
            known = set() if sweep else comments.listed(comment.id for comment in tail)
            return all(one.id in known or (one.created or since) < since for one in tail)

        listing = self._reddit.newest(subreddit, enough)
        now = self._now()
        times = sorted(one.comment.created or now for one in listing)
        gap = self._gap(subreddit, [one.comment.id for one in listing], since, times)
        recent = [one for one in listing if is_recent(one.comment, now)]
        # All pages or none: a stored page would hide the unread ones behind it.
        with self._store.transaction():
            if gap:
                self._store.subreddits.add_gap(gap)
            elif sweep and times:
                self._store.subreddits.close_gaps(subreddit, after=times[0])
            # Whatever any clock said, what is newer than a comment already read is not old.
            newest = comments.newest(subreddit)
            if later := [time for time in times if newest and time > (newest[1] or now)]:
                self._store.subreddits.started_by(subreddit, later[0])
            absorb(self._store, recent, now)
            comments.mark_listed((one.comment.id for one in recent), subreddit)
        if gap:
            log.warning("gap", subreddit=subreddit, since=gap.since, until=gap.until)
        self._mod_log.read_reasons(recent, now)

    def read_edits(self, subreddit: str) -> None:
        since = self._since(subreddit)

        def enough(page: list[Comment]) -> bool:
            # Other reads also bring edits in, so only a whole page of known ones will do.
            stored = self._store.comments.get(comment.id for comment in page)
            return page[-1].edited < since or all(
                one.id in stored and stored[one.id].edited == one.edited for one in page
            )

        edits = [
            one._replace(comment=replace(one.comment, subreddit=subreddit))
            for one in self._reddit.edited(subreddit, enough)
            if one.comment.edited >= since
        ]
        absorb(self._store, edits, self._now(), edits=True)

    def read_log(self, subreddit: str) -> None:
        self._mod_log.read(subreddit, self._since(subreddit))

    def look_again(self) -> None:
        """Fetch the comments that may have been edited, deleted or settled.

        Each is fetched after its unmarked edits, and then daily while its text is kept. A newly
        flagged one is fetched every time, until a moderator has dealt with it.
        """
        now = self._now()
        due = self._store.comments.to_look_at(now, _MOST_LOOKS)
        self.refresh({*due, *self._store.reports.unsettled(now - DAY, _MOST_LOOKS)})

    def refresh(self, ids: set[str]) -> list[Sighting]:
        """Fetch stored comments again. Those that Reddit no longer knows count as deleted."""
        found = self._reddit.fetch(ids)
        missing = self._store.comments.get(ids - {one.comment.id for one in found}).values()
        if missing:
            # A private subreddit's comments are left out too. Its listing then raises a refusal.
            followed = self._store.subreddits.followed()
            for subreddit in followed.keys() & {one.subreddit or "" for one in missing}:
                self._reddit.newest(subreddit)
            found += self._reddit.fetch(one.id for one in missing)
        known = {one.comment.id for one in found}
        gone = [
            Sighting(replace(one, body="[deleted]", author=None))
            for one in missing
            if one.id not in known
        ]
        absorb(self._store, found + gone, self._now())
        self._mod_log.read_reasons(found, self._now())
        return found

    def parents(self, ids: set[str]) -> dict[str, Comment]:
        """Take comments from the store, and fetch those that it has no text of."""
        stored = self._store.comments.get(ids)
        fetched = self._reddit.fetch(
            ids - {one.id for one in stored.values() if one.body is not None}
        )
        absorb(self._store, fetched, self._now(), need_text=True)
        return stored | {one.comment.id: one.comment for one in fetched}

    def flairs(self, submissions: set[str]) -> dict[str, str | None]:
        """Give the submissions' flairs, and fetch those that were not fetched just now."""
        posts = self._reddit.posts(name for name in submissions if name not in self._flairs)
        self._flairs.update({post.id: post.flair for post in posts})
        return {name: self._flairs.get(name) for name in submissions}

    def titles(self, submissions: Collection[str]) -> None:
        """Store the titles that Reddit has, and let go of any whose author has deleted it."""
        found = {post.id: post.title for post in self._reddit.posts(submissions) if post.author}
        for name in submissions:
            self._store.titles.upsert(name, found.get(name), look_again=self._now() + DAY)

    def expire(self, judged: Iterable[str]) -> None:
        """Let go of what has grown old, once what its removal notices say is stored."""
        self._store.moderation.add_actions(notice_actions(self._store, self._config))
        self._store.expire(self._now() - KEEP_TEXT, self._now() - KEEP_FLAGGED, judged)

    def _since(self, subreddit: str) -> float:
        return max(self._store.subreddits.first_starts()[subreddit], self._now() - KEEP_FLAGGED)

    def _gap(self, subreddit: str, ids: list[str], since: float, times: list[float]) -> Gap | None:
        """Find the time that a listing does not reach back over, if Reddit cut it short.

        Deleted comments count towards Reddit's 1,000 but are not shown, so a short listing may be
        cut too. The sign is that it lacks a comment which was listed before and still stands.
        """
        comments = self._store.comments
        if not ids or times[0] < since or comments.listed(ids):
            return None
        if len(ids) < _FULL_LISTING:
            earlier = self._reddit.fetch(comments.last_listed(subreddit, PAGE))
            if not any(one.comment.has_text and not one.comment.removed for one in earlier):
                return None
        newest = comments.newest(subreddit)
        gap = Gap(subreddit, max(since, newest[1] if newest else 0), times[0])
        return gap if gap.until >= gap.since else None
