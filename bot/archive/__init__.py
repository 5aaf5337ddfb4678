"""Read archived comments, in any of the forms that docs/operators/archives.md lists."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path, PurePath

from bot.archive import documents, lines, tables
from bot.archive.records import things_in
from bot.archive.sources import STDIN, Source, expand
from bot.archive.stream import Stream
from bot.archive.unpack import unpacked
from bot.comment import Comment, Post
from bot.config import Account
from models.errors import InputError

DEMO = Path(__file__).with_name("demo.jsonl")
_CONVOKIT_EXTRAS = re.compile(r"(speakers|users|corpus|index)\.json|info\..+\.jsonl")


def read(
    sources: Sequence[Source],
    complain: Callable[[str], None],
    subreddits: Collection[str] = (),
    account: Account | None = None,
) -> Iterator[Comment | Post]:
    """All that can be read, repeats included; the rest is complained of.

    Given `subreddits`, in lower case, only their comments come. Only a link needs `account`.
    """
    for source in expand(sources):
        for thing in (
            _thread(source, account or Account(), complain)
            if isinstance(source, str) and source != STDIN
            else _file(source, subreddits, complain)
        ):
            untold = isinstance(thing, Post) and thing.subreddit is None
            if not subreddits or untold or thing.subreddit in subreddits:
                yield thing


def refuse(problem: str) -> None:
    """A model that learnt from a part of its data would look just like a sound one."""
    raise InputError(problem)


def _thread(link: str, account: Account, complain: Callable[[str], None]) -> list[Comment | Post]:
    from bot.reddit.client import Outage, Reddit  # PRAW is slow to import
    from bot.reddit.threads import read_thread

    try:
        return read_thread(Reddit(account), link)
    except Outage as error:
        complain(f"{link}: {error}")
        return []


def _file(
    source: Source, subreddits: Collection[str], complain: Callable[[str], None]
) -> Iterator[Comment | Post]:
    for stream in unpacked(source, complain):
        with stream.guarded():
            for value in _values(stream, subreddits):
                yield from things_in(value, stream.complain)


def _values(stream: Stream, subreddits: Collection[str]) -> Iterator[object]:
    start = stream.head.lstrip()
    name = PurePath(stream.name).name
    convokit = start.startswith(b"{") and b'"body"' not in start
    if not start:
        stream.refuse("empty")
    elif convokit and name == "conversations.json":
        yield from documents.conversations(stream)
    elif convokit and _CONVOKIT_EXTRAS.fullmatch(name):
        return
    elif documents.opens(start):
        yield from documents.values(stream)
    elif not start.startswith(b"{") and (header := tables.find_header(stream.head)):
        yield from tables.rows(stream, header)
    elif re.search(rb'(?:^|[\r\n])\s{0,9}\{\s{0,9}"', start):
        yield from lines.values(stream, subreddits)
    elif b"\0" in start:
        stream.refuse("not text, or UTF-16 without a byte-order mark: save it as UTF-8")
    else:
        stream.refuse("neither JSON, nor a CSV whose header names a `body` or `text` column")
