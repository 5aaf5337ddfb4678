"""Work out once, for all records with the same columns, which column holds what."""

from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from bot.archive.hints import Named
from bot.archive.spellings import EXPORTERS, NESTS, is_detail, meaning, plain

# In a row that holds both a post and a comment on it, the bare names are the post's.
_POSTS = {"id": "link_id", "author": "link_author", "title": "link_title", "created_utc": None}


class Layout(NamedTuple):
    columns: dict[str, list[str]]  # for each key, those that may hold it, the likeliest first
    details: list[str]  # columns whose members count as the record's own, if they are objects
    nests: list[str]  # columns that may hold further records
    unused: tuple[str, ...]
    named: tuple[str, ...]  # the keys whose column the user has named, and which is here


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
    for (key, rank), name in sorted((found, name) for name in names if (found := meaning(name))):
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
