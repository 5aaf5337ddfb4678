"""Hold a comment as Reddit has just shown it, with what only a moderator is told."""

from typing import Any, NamedTuple

from bot.comment import Comment
from bot.moderation import LogEntry


class Sighting(NamedTuple):
    comment: Comment
    approved_at: float = 0.0  # of the last approval, even if the comment was edited since
    reports_ignored: bool = False
    reports: tuple[tuple[str, str | None], ...] = ()  # by moderators: who, and with what reason
    removal_reason: LogEntry | None = None  # as the mod log would tell of it


def sighting(comment: Comment, thing: dict[str, Any]) -> Sighting:
    """Read the moderators' fields of one of Reddit's comments."""
    reason = None
    if comment.removed and (title := thing.get("mod_reason_title")):
        by = thing.get("mod_reason_by") or thing.get("banned_by")
        reason = LogEntry(
            id=f"{comment.id} {title}",
            action="addremovalreason",
            comment=comment.id,
            moderator=by if isinstance(by, str) else "reddit",
            at=thing.get("banned_at_utc") or 0.0,
            description=title,
        )
    return Sighting(
        comment,
        approved_at=float(thing.get("approved_at_utc") or 0) if comment.has_text else 0.0,
        reports_ignored=bool(thing.get("ignore_reports")),
        reports=tuple(
            (str(reporter).lower(), words)
            for key in ("mod_reports", "mod_reports_dismissed")
            for words, reporter, *_ in thing.get(key) or ()
        ),
        removal_reason=reason,
    )
