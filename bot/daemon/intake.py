"""Store what Reddit has just shown of comments, and note which of them need a new decision."""

from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.reddit.sighting import Sighting
from bot.store import Store

KEEP_FLAGGED = 30 * DAY
"""A comment is remembered this long, so one that was last written earlier is left alone."""
_UNMARKED_EDITS = 185  # seconds: Reddit's three minutes, and a little for the clocks


def is_recent(comment: Comment, now: float) -> bool:
    return max(comment.created or now, comment.edited) > now - KEEP_FLAGGED


def absorb(
    store: Store,
    sightings: list[Sighting],
    now: float,
    *,
    edits: bool = False,
    need_text: bool = False,
) -> None:
    """Store what is new or changed. `edits` says that unknown comments have just been edited."""
    ids = [one.comment.id for one in sightings]
    with store.transaction():
        stored, stale = store.comments.get(ids), store.comments.stale_approvals(ids)
        for seen in sightings:
            comment, changed = seen.comment, edits
            if old := stored.get(comment.id):
                if comment.edited < old.edited and comment.has_text:
                    continue  # It is a stale copy from one of Reddit's caches.
                expired = old.body is None
                changed = comment.edited != old.edited if expired else comment.body != old.body
                if changed and old.has_text and _may_be_edited_since_approval(seen):
                    store.comments.set_stale_approval(comment.id, seen.approved_at)
                    stale[comment.id] = seen.approved_at
                approved = comment.approved and stale.get(comment.id) != seen.approved_at
                approved = approved or _is_restored(comment, old)
                comment = replace(comment, subreddit=old.subreddit, approved=approved)
                if expired and not changed and not need_text:
                    continue
            if comment != old:
                unmarked_until = (comment.created or now) + _UNMARKED_EDITS
                look_again = unmarked_until if unmarked_until > now else now + DAY
                due = changed and comment.has_text and is_recent(comment, now)
                store.comments.upsert(comment, now, look_again, due=due)
            if _is_closed(comment) and not (old and _is_closed(old)):
                store.comments.settle(comment.id, now)
            elif seen.approved_at:
                store.comments.settle(comment.id, seen.approved_at)
            elif seen.reports_ignored:
                store.comments.settle_once(comment.id, now)
        store.comments.looked_at(ids, now, again=now + DAY)


def _may_be_edited_since_approval(seen: Sighting) -> bool:
    """Say whether an approval may be of earlier words. Reddit does not date an early edit."""
    return seen.comment.approved and not 0 < seen.comment.edited < seen.approved_at


def _is_restored(comment: Comment, old: Comment) -> bool:
    """Say whether removed words are back, which is all that a non-moderator sees of an approval."""
    return old.body == "[removed]" and comment.has_text and comment.edited == old.edited


def _is_closed(comment: Comment) -> bool:
    return comment.removed or comment.approved or not comment.has_text
