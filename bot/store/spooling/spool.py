"""An archive in a store of the daemon's own kind, so that it can be read in time order."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import astuple

from bot.comment import Comment, Post
from bot.store.database import Store
from bot.store.schema import migrations
from bot.store.spooling.findings import Findings
from bot.store.tables import WITHOUT_TEXT, columns, slots
from models.errors import InputError

# Of repeats, the last edit with text wins, whatever their order. The others fill its blanks.
_RANK = f"""({{0}}.body NOT IN ({WITHOUT_TEXT}), {{0}}.edited, NOT {{0}}.removed, {{0}}.body,
             {{0}}.notice, {{0}}.approved, {{0}}.label IS 'attack', {{0}}.label IS 'delta')"""
_WINS = f"{_RANK.format('excluded')} > {_RANK.format('comments')}"
_MERGE = ", ".join(
    f"{name} = iif({_WINS}, coalesce(excluded.{name}, {name}), coalesce({name}, excluded.{name}))"
    for name in Comment.__struct_fields__[1:]
)
_ADD_COMMENT = f"""INSERT INTO comments ({columns(Comment)}) VALUES ({slots(Comment)})
                   ON CONFLICT (id) DO UPDATE SET {_MERGE}"""
_ADD_POST = """INSERT INTO posts (id, title, subreddit, author) VALUES (?, ?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET
                   title = coalesce(max(title, excluded.title), title, excluded.title),
                   subreddit = coalesce(subreddit, excluded.subreddit),
                   author = coalesce(author, excluded.author)"""


class Spool(Store):
    """`listed` marks the comments that were asked for. Earlier ones serve as their parents."""

    def __init__(self, connection: sqlite3.Connection | None = None) -> None:
        """By default on disk, nameless, and gone when the process ends in whatever way."""
        super().__init__(connection or sqlite3.connect(""))
        migrations.apply(self._db)
        self.findings = Findings()

    @property
    def problems(self) -> int:
        return self.findings.problems

    def add(self, things: Iterable[Comment | Post], until: float | None) -> None:
        execute = self._db.conn.execute
        for thing in things:
            if isinstance(thing, Post):
                execute(_ADD_POST, (thing.id, thing.title or None, thing.subreddit, thing.author))
            elif until is None or (thing.created or 0) < until:
                execute(_ADD_COMMENT, astuple(thing))

    def settle(self, since: float | None, until: float | None) -> None:
        """Once all is added: make the comments of the period due."""
        # ConvoKit keeps a post's author and text among the comments, and its title apart.
        with self.transaction():
            self._db.execute(
                """UPDATE posts SET author = coalesce(posts.author, comments.author) FROM comments
                   WHERE comments.id = posts.id AND submission = posts.id AND parent IS NULL"""
            )
            self._db.execute(
                """DELETE FROM comments
                   WHERE id IN (SELECT id FROM posts) AND submission = id AND parent IS NULL"""
            )
            self._db.execute(
                """UPDATE comments SET listed = 1, due = 1 WHERE NOT listed
                   AND (?1 IS NULL OR created >= ?1) AND (?2 IS NULL OR created < ?2)""",
                (since, until),
            )

    def count_selected(self) -> int:
        return int(self._value("SELECT count(*) FROM comments WHERE listed"))

    def count_left_out_untimed(self) -> int:
        return int(
            self._value("SELECT count(*) FROM comments WHERE created IS NULL AND NOT listed")
        )


@contextmanager
def room_explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise InputError(
            f"no room for a working copy of the archive ({error}): free some, or set TMPDIR"
        ) from error
