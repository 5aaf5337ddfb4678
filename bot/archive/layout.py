"""Put a record under Reddit's keys. Which column holds what is worked out once for its kind."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from bot.archive.hints import Named
from bot.archive.ids import Record
from bot.archive.spellings import EXPORTERS, NESTS, NOTHING, is_detail, meaning, plain
from bot.archive.times import CLOCK

LIST_IN_CELL = re.compile(r"\[[\"'{\]]")
_COUNT = re.compile(r"[\d.,]*k?(?: comments?)?|\[\w+\(.*")  # or a list of PRAW's own objects
_DEEPEST_DETAIL = 3
# In a row that holds both a post and a comment on it, the bare names are the post's.
_POSTS = {"id": "link_id", "author": "link_author", "title": "link_title", "created_utc": None}


class Layout(NamedTuple):
    columns: dict[str, list[str]]  # for each key, those that may hold it, the likeliest first
    details: list[str]  # columns whose members count as the record's own, if they are objects
    nests: list[str]  # columns that may hold further records
    unused: tuple[str, ...]
    named: tuple[str, ...]  # the keys whose column the user has named, and which is here


def respelt(source: dict[str, Any], named: Named) -> tuple[Record, Layout]:
    """Give the record with None for whatever means nothing, and always with a `body`."""
    layout = layout_of(tuple(source), named)
    for _ in range(_DEEPEST_DETAIL):
        if not (details := [name for name in layout.details if type(source[name]) is dict]):
            break
        source = dict(source)
        for name in details:
            source |= {f"{name}.{key}": value for key, value in source.pop(name).items()}
        layout = layout_of(tuple(source), named)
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
    if record.get("title") == "Comment":  # some scripts write the type in place of a title
        record.update(title=None, type="comment")
    if record.get("body") is None:
        record["body"] = _other_text(record)
    return record, layout


@lru_cache(1024)
def layout_of(names: tuple[str, ...], named: Named) -> Layout:
    """The user's word counts first, then a known exporter's habits, then the usual spellings."""
    here = {plain(name): name for name in reversed(names)}
    asked = {key: column for key, column in named if not column or plain(column) in here}
    said = _exporters(set(here)) | asked
    fixed = {key: [name] for key, column in said.items() if (name := here.get(plain(column)))}
    taken = {name for [name] in fixed.values()}
    guessed = _guessed([name for name in names if name not in taken])
    columns = {key: some for key, some in guessed.items() if key not in said} | fixed
    used = {name for some in columns.values() for name in some}
    inner = {plain(path) for _, column in named for path in accumulate(column.split(".")[:-1])}
    return Layout(
        columns,
        [name for name in names if is_detail(name) or plain(name) in inner],
        [name for name in names if NESTS.fullmatch(name) and name not in taken],
        tuple(name for name in names if name not in used),
        tuple(asked),
    )


def _exporters(here: set[str]) -> dict[str, str]:
    known = (
        habits for marks, habits in EXPORTERS.items() if set(map(plain, marks.split())) <= here
    )
    return next(known, {})


def _guessed(names: list[str]) -> dict[str, list[str]]:
    own: dict[str, list[str]] = defaultdict(list)
    bare: dict[str, list[str]] = defaultdict(list)
    known = ((found, len(name), name) for name in names if (found := meaning(name)))
    for (key, rank), _, name in sorted(known):  # `id` comes before `_id`
        (own if rank < 0 else bare)[key].append(name)
    # Beside a post's title, any `body` or `text` is the post's if there is a `comment` too.
    comment = [name for name in bare.get("body", ()) if plain(name) == "comment"]
    if comment and "title" in bare and "parent_id" not in bare:
        own.setdefault("body", comment)
    if "title" in bare and "body" in own and bare.keys() & {"selftext", "num_comments"}:
        for key, of_post in _POSTS.items():
            if (some := bare.pop(key, None)) and of_post:
                bare[of_post] += some
    return {**bare, **own}


def _other_text(record: Record) -> object:
    """Find a comment's text under a name that is usually a list's, or a post's."""
    text = record.get("comments")
    if isinstance(text, str) and not (_COUNT.fullmatch(text) or LIST_IN_CELL.match(text)):
        return text
    return record.get("selftext") if record.get("id") and "title" not in record else None
