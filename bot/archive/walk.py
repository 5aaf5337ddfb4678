"""Find the records in a value, however deep they lie, and put each under Reddit's keys."""

import ast
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from bot.archive.hints import Named
from bot.archive.ids import Record, identify, is_counter, post_id, row_id
from bot.archive.layout import Layout, layout_of
from bot.archive.spellings import NOTHING, TYPES
from bot.archive.stream import Stream
from bot.archive.times import CLOCK
from bot.store.spooling.things import Columns
from models.text.surrogates import mended

Kind = Literal["comment", "post"]

_INHERITED = ("link_id", "link_title", "link_author", "subreddit", "parent_id")
_NO_TEXT = re.compile(r"\[[\"'{\]].*|[\d.,]*k?( comments?)?", re.DOTALL)  # a list, or a count
_DEEPEST_DETAIL = 3


class Unfinished(dict[str, Any]):
    """The start of an object that is too large to hold. It only tells of the records in it."""


class _Place(NamedTuple):
    above: Record  # what the records around it tell
    expected: bool  # only records stand here, so anything else is complained of
    key: str | None = None  # that it stands under, which may be its id


class Walk:
    """Goes through the values of one file."""

    def __init__(self, stream: Stream, named: Named) -> None:
        self._stream = stream
        self._named = named
        self._columns: set[Columns] = set()
        self._comments = 0
        self._had_ids = False

    def columns(self) -> Columns:
        """Say what the file's records have left unused so far, and what they had as named."""
        unused = {name for one in self._columns for name in one.unused}
        named = {key for one in self._columns for key in one.named}
        return Columns(tuple(sorted(unused)), tuple(named))

    def records(self, value: object) -> Iterator[tuple[Kind, Record]]:
        pending = [(value, _Place({}, expected=True))]
        while pending:
            value, place = pending.pop()
            if isinstance(value, list):
                pending += [(member, place) for member in reversed(value)]
                continue
            if not isinstance(value, dict):
                if place.expected and not place.above:
                    self._stream.complain("not a JSON object")
                continue
            record, layout = self._respelt(value, place)
            nests = {name: nest for name in layout.nests if (nest := _nest(value.get(name)))}
            kind = _kind(record, bool(nests))
            if kind == "post":
                _as_post(record)
            if not isinstance(value, Unfinished):
                if kind or (record.get("author") and record.get("id")):
                    self._columns.add(Columns(layout.unused, layout.named))
                if kind == "post" or (kind and self._keeps(record, nested=bool(place.above))):
                    yield kind, record
                elif not kind and place.expected and _is_bodiless(record, value, layout):
                    self._complain_of_text(layout)
            wraps = kind is None or (kind == "post" and "title" not in layout.columns)
            if inner := value | nests if wraps else nests:
                above = _told(record, kind)
                for name, nest in reversed(inner.items()):
                    listed = name in nests and isinstance(nest, list)
                    pending.append((nest, _Place(above, listed, name)))

    def _respelt(self, source: dict[str, Any], place: _Place) -> tuple[Record, Layout]:
        """None stands for whatever means nothing. What a record lacks, it takes from above."""
        layout = layout_of(tuple(source), self._named)
        for _ in range(_DEEPEST_DETAIL):
            if not (details := [name for name in layout.details if type(source[name]) is dict]):
                break
            source = dict(source)
            for name in details:
                source |= {f"{name}.{key}": value for key, value in source.pop(name).items()}
            layout = layout_of(tuple(source), self._named)
        record: Record = {}
        for key, names in layout.columns.items():
            for name in names:
                value = source[name]
                if type(value) is str and key != "body":
                    value = value.strip()
                    value = None if value in NOTHING and (key != "id" or not value) else value
                record[key] = value
                if value is not None:
                    break
        if type(time := record.get("created_utc")) is str and CLOCK.fullmatch(time):
            record["created_utc"] = f"{source[layout.columns['created_utc'][-1]]} {time}"
        if place.key and "id" not in record and "body" in record and re.search(r"\d", place.key):
            record["id"] = place.key
        identify(record)
        if place.above:
            _inherit(record, place.above)
        if record.get("body") is None:
            record["body"] = _other_text(record)
        return record, layout

    def _complain_of_text(self, layout: Layout) -> None:
        others = "body" not in layout.columns and ", ".join(layout.unused[:12])
        advice = f": if one of {others} holds the text, add --column body=NAME" if others else ""
        self._stream.complain(f"no `body`{advice}")

    def _keeps(self, record: Record, *, nested: bool) -> bool:
        """Give a comment the ids that it lacks, and say whether it is to be kept."""
        self._comments += 1
        title = record["link_title"] = record.get("title") or record.get("link_title")
        if title and not record.get("link_id"):
            record["link_id"] = post_id(str(title))
        if record.get("id"):
            self._had_ids |= not nested
        elif "id" not in record and self._had_ids and not nested:
            self._stream.complain("no `id`, though the comments before it have one")
            return False
        elif not record["body"]:
            return False  # the row of a post that nobody answered
        else:
            if "id" in record:
                self._stream.complain("the `id` is blank, so the comment is given one")
            record["id"] = row_id(self._comments, record)
        return True


def _kind(record: Record, nested: bool) -> Kind | None:
    """None stands for a wrapper, or for something that is neither a comment nor a post."""
    title, body = record.get("title"), record["body"]
    said = TYPES.get(str(record.get("type") or title).lower())
    if title == "Comment":
        title = record["title"] = None  # some scripts write the type in place of a title
    if body is None and not title:
        listed = record.get("link_title") and not (record.get("id") or record.get("parent_id"))
        return "post" if listed and said != "comment" else None
    if said in ("comment", "post"):
        return None if said == "comment" and body is None else said  # type: ignore[return-value]
    if said == "other" and not body:
        return None
    if str(record.get("name")).startswith("t3_") or (record.get("id") or "").startswith("t3_"):
        return "post"
    if title and _is_posts(record, nested):
        return "post"
    return None if body is None else "comment"


def _is_posts(record: Record, nested: bool) -> bool:
    """Tell a post that has its text as `body` from a comment that carries its post's title."""
    name, submission = record.get("id"), (record.get("link_id") or "").removeprefix("t3_")
    if name == submission and not is_counter(name):
        return True
    if record.get("parent_id"):
        return False
    if not record["body"] or record["body"] in NOTHING:
        return True
    posts_own = nested or not record.keys().isdisjoint(
        ("num_comments", "controversy", "reasonableness")
    )
    of_comment = "linked_id" in record or "selftext" in record or (name and submission)
    return posts_own and not of_comment


def _as_post(record: Record) -> None:
    """Move what a post says of itself under a comment's names for it, such as `post_id`."""
    for own, of_post in (("id", "link_id"), ("title", "link_title"), ("author", "link_author")):
        record[own] = record[of_post] = record.get(own) or record.get(of_post)
    record["id"] = record["id"] or post_id(str(record["title"]))


def _is_bodiless(record: Record, source: dict[str, Any], layout: Layout) -> bool:
    """Tell a comment without its text from a wrapper, or from a user or a community."""
    if TYPES.get(str(record.get("type")).lower()) == "other":
        return False
    inner = layout.nests if record.get("id") else layout.nests + list(layout.unused)
    return not any(isinstance(source.get(name), dict | list) for name in inner)


def _other_text(record: Record) -> object:
    """Find a comment's text under a name that is usually a post's, or a list's."""
    if isinstance(text := record.get("comments"), str) and not _NO_TEXT.fullmatch(text):
        return text
    return record.get("selftext") if record.get("id") and "title" not in record else None


def _nest(value: object) -> object:
    """Open a list that was written into one cell, and make records of a list of bare texts."""
    if isinstance(value, str) and value.startswith("["):
        try:
            value = ast.literal_eval(value)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return None
    if isinstance(value, list) and any(isinstance(one, str) and " " in one for one in value):
        return [{"body": mended(one)} if isinstance(one, str) else one for one in value]
    return value if isinstance(value, dict | list) else None


def _inherit(record: Record, above: Record) -> None:
    own, around = ((one.get("link_id") or "").removeprefix("t3_") for one in (record, above))
    if own and around and own != around:
        return
    for key in _INHERITED:
        if record.get(key) is None and above[key]:
            record[key] = above[key]


def _told(record: Record, kind: Kind | None) -> Record:
    """Gather what a record tells of those nested in it."""
    told = {key: record.get(key) for key in _INHERITED}
    if kind == "post":
        told["parent_id"] = None
    elif kind and (name := record.get("id")):
        told["parent_id"] = f"t1_{name.removeprefix('t1_')}"
    return told
