"""Keep the store in step with Reddit: comments, parents, edits, deletions, titles, the mod log."""

from collections.abc import Collection, Iterable

import structlog
from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.outcomes.actions import notice_actions
from bot.reddit.client import PAGE, Reddit
from bot.store import Store
from bot.store.subreddits import Gap

KEEP_TEXT = 3 * DAY
KEEP_FLAGGED = 30 * DAY
"""Also how long a comment is remembered at all, so older ones are left alone."""
UNMARKED_EDITS = 185  # seconds: Reddit's three minutes, and a little for the clocks
_KNOWN_RUN = 10  # known comments that show the listing is caught up with; one could be a repeat
_FULL_LISTING = 5 * PAGE  # deletions thin out Reddit's 1,000
_LATE_ENTRIES = 300  # seconds that an entry may take to show in the mod log
log = structlog.get_logger()


class Sync:
    def __init__(self, store: Store, reddit: Reddit) -> None:
        self._store = store
        self._reddit = reddit

    def read_new(self, subreddit: str, now: float, *, sweep: bool = False) -> None:
        """Read back to what is known. A sweep reads on, for comments that were listed late."""
        since = self._since(subreddit, now)

        def enough(page: list[Comment]) -> bool:
            tail = page[-_KNOWN_RUN:]
            known = set() if sweep else self._store.comments.listed(comment.id for comment in tail)
            return all(one.id in known or (one.created or now) < since for one in tail)

        listing = self._reddit.newest(subreddit, enough)
        recent = [one for one in listing if (one.created or now) > now - KEEP_FLAGGED]
        # All pages or none: a stored page would hide the unread ones behind it.
        with self._store.transaction():
            if len(listing) >= _FULL_LISTING and not self._store.comments.listed(
                one.id for one in listing
            ):
                self._note_gap(subreddit, since, min(one.created or now for one in listing))
            self.absorb(recent, now)
            self._store.comments.mark_listed((one.id for one in recent), subreddit)

    def read_edits(self, subreddit: str, now: float) -> None:
        since = self._since(subreddit, now)

        def enough(page: list[Comment]) -> bool:
            # Other reads also bring edits in, so only a whole page of known ones will do.
            stored = self._store.comments.get(comment.id for comment in page)
            return page[-1].edited < since or all(
                one.id in stored and stored[one.id].edited == one.edited for one in page
            )

        edits = [
            replace(comment, subreddit=subreddit)
            for comment in self._reddit.edited(subreddit, enough)
            if comment.edited >= since and (comment.created or now) > now - KEEP_FLAGGED
        ]
        self.absorb(edits, now, edits=True)

    def look_again(self, now: float) -> None:
        """Once after the unmarked edits, then daily for deletions while any text is kept."""
        self.refresh(
            ids := self._store.comments.to_look_at(now, 5 * PAGE), self._reddit.fetch(ids), now
        )

    def refresh(self, ids: Iterable[str], found: list[Comment], now: float) -> None:
        """Take in Reddit's answer about stored comments. Any that it left out are gone."""
        gone = self._store.comments.get(set(ids) - {comment.id for comment in found}).values()
        self.absorb([*found, *(replace(one, body="[deleted]", author=None) for one in gone)], now)

    def parents(self, ids: set[str], now: float) -> dict[str, Comment]:
        """From the store, else from Reddit."""
        stored = self._store.comments.get(ids)
        fetched = self._reddit.fetch(
            ids - {one.id for one in stored.values() if one.body is not None}
        )
        self.absorb(fetched, now, need_text=True)
        return stored | {comment.id: comment for comment in fetched}

    def absorb(
        self, comments: list[Comment], now: float, *, edits: bool = False, need_text: bool = False
    ) -> None:
        """Store what is new or changed. A comment whose text changed is to be decided again."""
        ids = [comment.id for comment in comments]
        with self._store.transaction():
            stored = self._store.comments.get(ids)
            for comment in comments:
                old = stored.get(comment.id)
                if old is None:
                    changed = edits
                elif comment.edited < old.edited and comment.has_text:
                    continue  # a stale copy from one of Reddit's caches
                else:
                    comment = replace(comment, subreddit=old.subreddit)
                    expired = old.body is None
                    changed = comment.edited != old.edited if expired else comment.body != old.body
                    if comment == old or (expired and not changed and not need_text):
                        continue
                created = comment.created or now
                settled = created + UNMARKED_EDITS
                due = changed and comment.has_text and created > now - KEEP_FLAGGED
                self._store.comments.upsert(
                    comment, now, settled if settled > now else now + DAY, due=due
                )
            self._store.comments.looked_at(ids, now, again=now + DAY)

    def read_log(self, subreddit: str, now: float) -> None:
        """All pages or none, from a little before where the last read ended."""
        since = max(
            self._store.subreddits.followed()[subreddit].log_read or 0, self._since(subreddit, now)
        )
        actions, newest = self._reddit.mod_log(subreddit, since - _LATE_ENTRIES)
        with self._store.transaction():
            self._store.moderation.add_actions(reversed(actions))
            self._store.subreddits.set_log_read(subreddit, max(since, newest))

    def titles(self, submissions: Collection[str], now: float) -> None:
        """Store those that Reddit has, and let go of any whose author has deleted it."""
        found = {post.id: post.title for post in self._reddit.posts(submissions) if post.author}
        for name in submissions:
            self._store.titles.upsert(name, found.get(name), look_again=now + DAY)

    def expire(self, now: float, judged: Iterable[str]) -> None:
        self._store.moderation.add_actions(notice_actions(self._store))  # before their text goes
        self._store.expire(now - KEEP_TEXT, now - KEEP_FLAGGED, judged)

    def _since(self, subreddit: str, now: float) -> float:
        return max(self._store.subreddits.first_starts()[subreddit], now - KEEP_FLAGGED)

    def _note_gap(self, subreddit: str, since: float, oldest_listed: float) -> None:
        newest = self._store.comments.newest(subreddit)
        gap = Gap(subreddit, max(since, newest[1] if newest else 0), oldest_listed)
        if gap.until >= gap.since:
            self._store.subreddits.add_gap(gap)
            log.warning("gap", subreddit=subreddit, since=gap.since, until=gap.until)
