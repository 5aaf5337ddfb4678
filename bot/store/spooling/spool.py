"""Hold an archive in a store of the daemon's own kind, so that it can be read in time order."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import astuple, replace

from bot.comment import Comment, Post, Title
from bot.store.database import Store
from bot.store.schema import migrations
from bot.store.spooling.batches import Batches
from bot.store.spooling.fates import Fates
from bot.store.spooling.findings import Coverage, Findings
from bot.store.spooling.links import HAS_PARENT, Links
from bot.store.spooling.repeats import Repeats
from bot.store.spooling.things import Columns, Fate, Thing
from bot.store.tables import AMONG, as_json
from models.errors import InputError

_ADD_POST = """INSERT INTO posts (id, title, subreddit, author, flair)
               VALUES (?, nullif(?, ''), ?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET
                   title = coalesce(max(title, excluded.title), title, excluded.title),
                   subreddit = coalesce(subreddit, excluded.subreddit),
                   author = coalesce(author, excluded.author),
                   flair = coalesce(excluded.flair, flair)"""


class Spool(Store):
    """`listed` marks the comments that were asked for. Earlier ones serve as their parents."""

    def __init__(self, connection: sqlite3.Connection | None = None) -> None:
        """Make a spool that by default is on disk, nameless, and gone when the process ends."""
        super().__init__(connection or sqlite3.connect(""))
        migrations.apply(self._db)
        self.findings = Findings()
        self.waiting = Batches(self._db, "temp.waiting")  # on a report that may yet be released
        self._repeats = Repeats(self._db)
        self._fates = Fates(self._db)

    @property
    def problems(self) -> int:
        return self.findings.problems

    def add_file(self, things: Iterable[Thing], until: float | None) -> None:
        """Store what one file holds. Its ratings of titles are people's, and are not wanted."""
        self._repeats.start_file()
        given = stored = post = None
        for thing in things:
            if type(thing) is Comment:
                if until is None or (thing.created or 0) < until:
                    given, stored = thing.id, self._repeats.add(thing)
                else:
                    self.findings.later += 1
            elif isinstance(thing, Post) and thing != post:
                self._db.conn.execute(_ADD_POST, astuple(post := thing))
            elif isinstance(thing, Fate):
                self._fates.add(Fate(stored, thing.fate) if stored and thing.id == given else thing)
            elif isinstance(thing, Columns):
                self.findings.unused.update(thing.unused)
                self.findings.named.update(thing.named)
        self.findings.files += 1

    def settle(self) -> int:
        """Put together what the files tell of each other. Give the number of ids that changed."""
        with self.transaction():
            self._fates.drop_posts()
            renamed = self._repeats.relink()
            (links := Links(self._db)).place()
            links.cut_false(ids_recur=bool(renamed))
            self._fates.label_conversations()
            self.moderation.add_actions(self._fates.removals())
        return renamed

    def select(self, subreddits: Collection[str], since: float | None, until: float | None) -> None:
        """Make the comments that were asked for due."""
        with self.transaction():
            self._db.execute(
                f"""UPDATE comments SET listed = 1, due = 1 WHERE NOT listed
                    AND (? = 0 OR subreddit {AMONG})
                    AND (?3 IS NULL OR created >= ?3) AND (?4 IS NULL OR created < ?4)""",
                (len(subreddits), as_json(subreddits), since, until),
            )

    def due_bodies(self) -> Iterator[str]:
        """Go through the texts that await a decision, in the order in which they will get one."""
        query = "SELECT body FROM comments WHERE due AND body NOT NULL ORDER BY created, id"
        return (body for (body,) in self._db.execute(query))

    def forget_deleted(self) -> None:
        """Let go of the words that their authors deleted, as the daemon would have by now."""
        with self.transaction():
            for name in self._fates.deleted():
                for comment in self.comments.get([name]).values():
                    gone = replace(comment, body="[deleted]", author=None)
                    self.comments.upsert(gone, 0, 0, due=False)

    def coverage(self, *, selected: bool = True) -> Coverage:
        """Count what the selected comments have, or else those left out."""
        counts = self._db.execute(
            f"""SELECT count(*), count(*) FILTER (WHERE {HAS_PARENT}),
                    count(author), count(created), count(subreddit)
                FROM comments NOT INDEXED WHERE listed = ?""",
            (selected,),
        )
        return Coverage(*counts.fetchone())

    def has_labels(self) -> bool:
        return bool(self._value("SELECT EXISTS (SELECT 1 FROM comments WHERE label NOT NULL)"))

    def has_flairs(self) -> bool:
        return bool(self._value("SELECT EXISTS (SELECT 1 FROM posts WHERE flair NOT NULL)"))

    def count_posts(self) -> int:
        return int(self._value("SELECT count(*) FROM posts"))

    def some_parent(self) -> str | None:
        """Give one of the values that the comments have for a parent, if any has one."""
        name: str | None = self._value("SELECT max(parent) FROM comments")
        return name

    def all_comments(self) -> list[Comment]:
        return self._select(Comment, "comments ORDER BY rowid")

    def all_titles(self) -> list[Title]:
        rows = self._db.execute("SELECT id, title FROM posts WHERE title NOT NULL ORDER BY rowid")
        return [Title(*row) for row in rows]


@contextmanager
def room_explained() -> Iterator[None]:
    """Turn a full disk into advice on where the spool is kept."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise InputError(
            f"no room for a working copy of the archive ({error}): free some, or set TMPDIR"
        ) from error
