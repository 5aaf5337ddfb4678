"""Read archived comments, in any of the forms that docs/operators/archives.md lists."""

from collections.abc import Iterator
from pathlib import Path

from bot.archive.forms import form_of
from bot.archive.records import things_in
from bot.archive.sources import STDIN, File
from bot.archive.stream import Complain, Problem, Stream
from bot.archive.unpack import unpacked
from bot.comment import Comment, Post
from bot.config import Account
from bot.store.spooling.things import Thing

DEMO = Path(__file__).with_name("demo.jsonl")


def read(
    file: File, complain: Complain, subreddits: tuple[str, ...] = (), account: Account | None = None
) -> Iterator[Thing]:
    """Give all that can be read, repeats included, and complain of the rest.

    Given `subreddits`, in lower case, what names another is left out. A link needs `account`.
    """
    if isinstance(file.place, str) and file.place != STDIN:
        things = _thread(file.place, account or Account(), complain)
    else:
        things = _file(file._replace(hints=file.hints._replace(subreddits=subreddits)), complain)
    for thing in things:
        subreddit = subreddits and isinstance(thing, Comment | Post) and thing.subreddit
        if not subreddit or subreddit in subreddits:
            yield thing


def _thread(link: str, account: Account, complain: Complain) -> Iterator[Thing]:
    from bot.reddit.client import Outage, Reddit  # PRAW is slow to import
    from bot.reddit.threads import read_thread

    def missing(problem: str) -> None:
        complain(Problem(f"{link}: {problem}", ends_file=True))

    try:
        yield from read_thread(Reddit(account), link, missing)
    except Outage as error:
        missing(str(error))


def _file(file: File, complain: Complain) -> Iterator[Thing]:
    for stream in unpacked(file.place, complain):
        with stream.guarded():
            yield from _stream(stream, file)


def _stream(stream: Stream, file: File) -> Iterator[Thing]:
    if not stream.head.strip():
        stream.refuse("empty")
        return
    values = form_of(stream, file.hints.format).values(stream, file.hints)
    yield from things_in(stream, values, file.hints)
