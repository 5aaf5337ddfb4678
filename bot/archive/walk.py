"""Find the comments and posts in a value, however deep they lie."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from bot.archive.hints import Named
from bot.archive.ids import Record, identify, post_id, row_id
from bot.archive.kinds import kind_of
from bot.archive.layout import LIST_IN_CELL, Layout, respelt
from bot.archive.spellings import Kind
from bot.archive.stream import Stream
from bot.store.spooling.things import Columns
from models.text.surrogates import mended

_INHERITED = ("link_id", "link_title", "link_author", "subreddit", "parent_id")
_MOST_NAMES = 12  # in a message


class Unfinished(dict[str, Any]):
    """The start of an object that is too large to hold. It only tells of the records in it."""


class _Place(NamedTuple):
    above: Record  # what the records around it tell
    expected: bool  # only records stand here, so anything else is complained of
    key: str = ""  # that it stands under, which may be its id


class Walk:
    """Goes through the values of one file."""

    def __init__(self, stream: Stream, named: Named) -> None:
        self._stream = stream
        self._named = named
        self._found: set[str] = set()  # of the keys that are named
        self._unused: set[tuple[str, ...]] = set()  # by each kind of record so far
        self._strays: set[str] = set()  # unknown names with prose under them, outside any record
        self._comments = 0
        self._had_ids = False

    def records(self, value: object) -> Iterator[tuple[Kind, Record]]:
        """Give each record under Reddit's keys, with what those around it tell of it."""
        pending = [(value, _Place({}, expected=True))]
        while pending:
            value, place = pending.pop()
            if isinstance(value, list):
                pending += [(member, place) for member in reversed(value)]
                continue
            if not isinstance(value, dict):
                if not place.above:
                    self._stream.complain("not a JSON object")
                continue
            record, layout = self._placed(value, place)
            nests = {name: nest for name in layout.nests if (nest := self._nest(value.get(name)))}
            kind = kind_of(record, has_replies=bool(nests))
            if kind == "post":
                _as_post(record)
            if kind is None:
                self._pass_over(record, value, layout, place)
            elif kind != "other" and not isinstance(value, Unfinished):
                self._unused.add(layout.unused)
                if kind == "post" or self._keeps(record, nested=bool(place.above)):
                    yield kind, record
            wraps = kind is None or (kind != "comment" and "title" not in layout.columns)
            if inner := value | nests if wraps else nests:
                above = _told(record, kind)
                for name, nest in reversed(inner.items()):
                    listed = name in nests and isinstance(nest, list)
                    pending.append((nest, _Place(above, listed, name)))

    def finish(self) -> Columns:
        """Say what the file's records left unused. If it had none, say where the text may be."""
        if self._strays and not self._unused:
            self._stream.complain(_no_body(self._strays))
        return Columns(tuple(set().union(*self._unused)), tuple(self._found))

    def _placed(self, source: dict[str, Any], place: _Place) -> tuple[Record, Layout]:
        record, layout = respelt(source, self._named)
        self._found.update(layout.named)
        if place.key and "id" not in record and record["body"] and re.search(r"\d", place.key):
            record["id"] = place.key
        identify(record)
        if place.above:
            _inherit(record, place.above)
        return record, layout

    def _nest(self, value: object) -> object:
        """Open a list that was written into one cell, and make records of a list of bare texts."""
        if isinstance(value, str) and LIST_IN_CELL.match(value):
            try:
                value = _listed(value)
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                self._stream.complain(f"the list {value!r:.40} is cut, or not a list")
        if isinstance(value, list) and any(map(_is_prose, value)):
            return [{"body": one} if isinstance(one, str) else one for one in value]
        return value if isinstance(value, dict | list) else None

    def _pass_over(
        self, record: Record, source: dict[str, Any], layout: Layout, place: _Place
    ) -> None:
        """Complain of an object without text where a record should be, unless it is a wrapper."""
        inner = layout.nests if record.get("id") else source
        if not place.expected or any(_may_wrap(source.get(name)) for name in inner):
            if not self._unused and len(self._strays) < _MOST_NAMES:
                self._strays |= {name for name in layout.unused if _is_prose(source.get(name))}
        elif layout.columns.keys() & {"body", "title"} == {"title"}:
            self._stream.complain("no `title`")
        else:
            self._stream.complain(_no_body(() if "body" in layout.columns else layout.unused))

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


def _as_post(record: Record) -> None:
    """Gather what a post says of itself, also under a comment's names for it such as `post_id`."""
    for own, of_post in (("id", "link_id"), ("title", "link_title"), ("author", "link_author")):
        record[own] = record[of_post] = record.get(own) or record.get(of_post)
    record["id"] = record["id"] or post_id(str(record["title"]))


def _told(record: Record, kind: Kind | None) -> Record:
    """Gather what a record tells of those nested in it."""
    told = {key: record.get(key) for key in _INHERITED}
    if kind == "post":
        told["parent_id"] = None
    elif (name := record.get("id")) and (kind == "comment" or told["parent_id"]):
        told["parent_id"] = f"t1_{name.removeprefix('t1_')}"
    return told


def _inherit(record: Record, above: Record) -> None:
    """Fill a record's blanks from around it, unless it names another thread."""
    own, around = ((one.get("link_id") or "").removeprefix("t3_") for one in (record, above))
    if own and around and own != around:
        return
    for key in _INHERITED:
        if record.get(key) is None and above[key]:
            record[key] = above[key]


def _listed(cell: str) -> object:
    """Read a list as JSON or Python writes it."""
    try:
        value = json.loads(cell, parse_constant=lambda _: None)
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(cell)
    return json.loads(mended(json.dumps(value, ensure_ascii=False)))


def _no_body(others: Collection[str]) -> str:
    names = ", ".join(sorted(others)[:_MOST_NAMES])
    return "no `body`" + f": if one of {names} holds the text, add --column body=NAME" * bool(names)


def _is_prose(value: object) -> bool:
    return isinstance(value, str) and " " in value


def _may_wrap(value: object) -> bool:
    if isinstance(value, list):
        return not value or isinstance(value[0], dict | list) or any(map(_is_prose, value))
    return isinstance(value, dict) or (isinstance(value, str) and bool(LIST_IN_CELL.match(value)))
