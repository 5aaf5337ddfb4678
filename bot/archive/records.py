"""Turn the records of one file into comments, posts, and what else the file knows of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from bot.archive.dates import Dates, Undated
from bot.archive.hints import Hints
from bot.archive.ids import Record
from bot.archive.spellings import PLACEHOLDERS
from bot.archive.stream import Stream
from bot.archive.times import Either, read_time
from bot.archive.walk import Walk
from bot.comment import LONGEST_BODY, Fields, Label, Title
from bot.store.spooling.things import Columns, Fate, Thing

_LONGEST_ID = 200
_YES = {"true", "1", "yes", "y"}
_NO = {"false", "0", "no", "n"}
_LABELS: dict[str, Label] = {
    **dict.fromkeys([*_YES, "attack", "ah", "ad hominem"], "attack"),
    **dict.fromkeys([*_NO, "other", "ok", "none", "not attack", "no attack"], "other"),
    "delta": "delta",
}
_ADVICE = {
    "created_utc": "write Unix time or 2024-12-31 23:59, or name another --column created_utc=NAME",
    "label": "write 1 for an attack, and 0 otherwise",
    "controversy": "write a number from 0 to 2",
    "reasonableness": "write a number from 0 to 2",
}


def things_in(stream: Stream, values: Iterable[object], hints: Hints) -> Iterator[Thing]:
    return Dates(stream, hints.dates).settled(_Reading(stream, hints).things(values))


class _Reading:
    """Keeps a record whose time, label or rating is unreadable, and complains once a column."""

    def __init__(self, stream: Stream, hints: Hints) -> None:
        self._stream = stream
        self._walk = Walk(stream, hints.columns)
        self._unread: Counter[str] = Counter()
        self._first_unread: dict[str, tuple[int, object]] = {}
        self._labelled = any(key == "label" for key, _ in hints.columns)
        self._last: tuple[object, object] = (None, None)  # the last titled row's id and text

    def things(self, values: Iterable[object]) -> Iterator[Thing | Undated]:
        with self._stream.guarded():
            for value in values:
                if isinstance(value, Fate):
                    yield value
                    continue
                for kind, record in self._walk.records(value):
                    yield from self._post(record) if kind == "post" else self._comment(record)
        if "label" in self._first_unread and not self._labelled:
            del self._first_unread["label"]
            yield Columns(("label",))  # not one value was a label, so it is about something else
        for key, (line, value) in self._first_unread.items():
            more = f" ({self._unread[key] - 1:,} more like it)" * (self._unread[key] > 1)
            self._stream.complain(f"the `{key}` is {value!r:.40}{more}: {_ADVICE[key]}", line)
        yield self._walk.finish()

    def _post(self, record: Record) -> Iterator[Thing]:
        post = _post_fields(record, record["id"], record["title"], record.get("author")).post()
        yield replace(post, title="") if _fate(record) == "deleted" else post
        ratings = [self._rating(record, key) for key in ("controversy", "reasonableness")]
        if ratings != [None, None]:
            yield Title(post.id, post.title, *ratings)

    def _comment(self, record: Record) -> Iterator[Thing | Undated]:
        get = record.get
        if fault := _fault(record):
            self._stream.complain(fault)
            return
        time = self._time(get("created_utc"))
        fields = _comment_fields(record, None if isinstance(time, Either) else time)
        if get("title"):
            # Rows that repeat a post's id, author and time would pass for edits of one comment.
            name, text = self._last
            self._last = fields.id, fields.body
            if name == fields.id and text != fields.body:
                fields.id = f"{fields.id}-{self._stream.line}"
        comment = fields.comment(self._label(record))
        if isinstance(time, Either):
            yield Undated(comment, time, record["created_utc"], self._stream.line)
        else:
            yield comment
        if fate := _fate(record):
            yield Fate(comment.id, fate)
        if not comment.submission:
            return
        if get("conversation_id") == comment.id and not comment.parent:
            yield Fate(comment.id, "opens")
        if get("has_removed_comment") is not None:
            yield conversation_fate(comment.submission, record["has_removed_comment"])
        poster = comment.author if _is_yes(get("is_submitter")) else get("link_author")
        if poster or record["link_title"] or get("link_flair_text"):
            yield _post_fields(record, comment.submission, record["link_title"], poster).post()

    def _time(self, value: object) -> float | Either | None:
        if value is None:
            return None
        time = read_time(value)
        if time is None:
            self._note_unread("created_utc", value)
        return time

    def _label(self, record: Record) -> Label | None:
        label: Label | None = None
        if (given := record.get("label")) is not None:
            if label := _LABELS.get(_word(given)):
                self._labelled = True
            else:
                self._note_unread("label", given)
        elif "violated_rule" in record:
            label = "attack" if _word(record["violated_rule"]) == "2" else "other"
        return "delta" if label != "attack" and _is_yes(record.get("delta")) else label

    def _rating(self, record: Record, key: str) -> float | None:
        if (given := record.get(key)) is None:
            return None
        with suppress(ValueError):
            if 0 <= (rating := float(str(given).replace(",", "."))) <= 2:
                return rating
        self._note_unread(key, given)
        return None

    def _note_unread(self, key: str, value: object) -> None:
        self._unread[key] += 1
        self._first_unread.setdefault(key, (self._stream.line, value))


def conversation_fate(name: str, has_removed_comment: object) -> Fate:
    return Fate(name, "derailed" if _is_yes(has_removed_comment) else "civil")


def _fault(record: Record) -> str | None:
    body = record["body"]
    if not isinstance(body, str):
        return f"the `body` is {body!r:.40}, which is not text"
    if len(body) > LONGEST_BODY:
        return f"the `body` is over {LONGEST_BODY:,} characters"
    return f"the `id` is over {_LONGEST_ID} characters" if len(record["id"]) > _LONGEST_ID else None


def _comment_fields(record: Record, created: float | None) -> Fields:
    get, body = record.get, record["body"]
    fields = Fields(
        id=record["id"],
        body=PLACEHOLDERS.get(body.lower(), body) if body.startswith("[") else body,
        parent_id=get("parent_id"),
        link_id=get("link_id"),
        subreddit=_name(get("subreddit")),
        author=_name(get("author")),
        created_utc=created,
        removed=_is_yes(get("removed")),
        banned_by=_is_set(get("banned_by")),
    )
    if "distinguished" in record:
        fields.distinguished = _name(record["distinguished"])
    if _is_set(get("edited")):
        fields.edited = _plain_time(record["edited"]) or True
    if _is_set(get("approved_by")):
        fields.approved_by = _name(record["approved_by"])
        fields.approved_at_utc = _plain_time(get("approved_at_utc"))
    return fields


def _post_fields(record: Record, name: str, title: object, author: object) -> Fields:
    subreddit = _name(record.get("subreddit"))
    flair = record.get("link_flair_text") or (record.get("flair") if record.get("title") else None)
    return Fields(
        id=name,
        title=_name(title),
        subreddit=subreddit,
        author=_name(author),
        link_flair_text=_name(flair),
    )


def _fate(record: Record) -> Literal["removed", "taken_down", "deleted"] | None:
    """Read what Arctic Shift saw when it looked again. What went at first came back since."""
    removal, later = record.get("removal_type"), _is_yes(record.get("was_deleted_later"))
    if not later and (not removal or _is_yes(record.get("was_initially_deleted"))):
        return None
    if removal in (None, "deleted", "author"):
        return "deleted"
    return "removed" if removal in ("removed", "moderator") else "taken_down"


def _plain_time(value: object) -> float | None:
    time = read_time(value)
    return None if isinstance(time, Either) else time


def _name(value: object) -> str | None:
    return None if value is None or isinstance(value, dict | list) else str(value)


def _word(value: object) -> str:
    """Give one spelling to a keyword, and to a number such as 1.0 or 1E+00."""
    text = str(value).lower()
    if text[:1].isdecimal():
        with suppress(ValueError):
            return f"{float(text.replace(',', '.')):g}"
    return text.replace("_", " ").replace("-", " ").removesuffix(".")


def _is_yes(value: object) -> bool:
    return bool(value) and _word(value) in _YES


def _is_set(value: object) -> bool:
    return bool(value) and _word(value) not in _NO
