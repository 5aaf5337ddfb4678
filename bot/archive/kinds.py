"""Tell comments from posts, and both from whatever else an export holds."""

from bot.archive.ids import Record, is_counter
from bot.archive.spellings import NOTHING, TYPES, Kind

_POSTS_OWN = ("num_comments", "controversy", "reasonableness")


def kind_of(record: Record, *, has_replies: bool) -> Kind | None:
    """Give None for a record without text, such as a wrapper. A user or community is `other`."""
    title, body = record.get("title"), record["body"]
    said = TYPES.get(str(record.get("type")).lower())
    if said == "other" and not body:
        return said
    if body is None and not title:
        listed = record.get("link_title") and not (record.get("id") or record.get("parent_id"))
        return "post" if listed and said != "comment" else None
    named_post = any(str(record.get(key)).startswith("t3_") for key in ("name", "id"))
    if said == "post" or (
        said != "comment" and (named_post or (title and _is_post(record, has_replies)))
    ):
        return "post"
    return None if body is None else "comment"


def _is_post(record: Record, has_replies: bool) -> bool:
    """Tell a post that has its text as `body` from a comment that carries its post's title."""
    name, submission = record.get("id"), (record.get("link_id") or "").removeprefix("t3_")
    if name == submission and not is_counter(name):
        return True
    if record.get("parent_id"):
        return False
    if not record["body"] or str(record["body"]) in NOTHING:
        return True
    of_comment = "linked_id" in record or "selftext" in record or (name and submission)
    return (has_replies or not record.keys().isdisjoint(_POSTS_OWN)) and not of_comment
