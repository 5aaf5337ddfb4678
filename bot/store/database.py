"""Open the state database, hand out its parts, and let go of what has grown old."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from bot.store.comments import Comments
from bot.store.faults import damaged, explained
from bot.store.links import Links
from bot.store.marks import Marks
from bot.store.messages import Messages
from bot.store.moderation import Moderation
from bot.store.overview import Overview
from bot.store.reports import Reports
from bot.store.schema import migrations
from bot.store.scores import StoredScores
from bot.store.subreddits import Subreddits
from bot.store.tables import AMONG, Tables, as_json
from bot.store.thresholds import Thresholds
from bot.store.titles import StoredTitles
from models.errors import InputError


class Store(Tables):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(db := Database(connection, execute_plugins=False))
        self.comments = Comments(db)
        self.scores = StoredScores(db)
        self.reports = Reports(db)
        self.messages = Messages(db)
        self.titles = StoredTitles(db)
        self.moderation = Moderation(db)
        self.marks = Marks(db)
        self.links = Links(db)
        self.overview = Overview(db)
        self.subreddits = Subreddits(db)
        self.thresholds = Thresholds(db)

    def close(self) -> None:
        self._db.close()

    @classmethod
    def open(cls, path: Path, *, create: bool = True, patience: float = 30) -> "Store":
        """Open the daemon's database and bring it up to date. A new one is its owner's alone."""
        if not create and not path.exists():
            raise InputError(f"{path} does not exist yet: `hominem run` creates it")
        if not path.exists():
            _create(path)
        with explained(path):
            store = cls(sqlite3.connect(path, timeout=patience, check_same_thread=False))
            db = store._db
            if db.tables and Migrations.migrations_table not in db.table_names():
                raise InputError(f"{path} is another program's database: set `database`")
            if len(migrations.applied(db)) > len(migrations.pending(Database(memory=True))):
                raise InputError(f"{path} was written by a newer hominem: upgrade this one")
            db.execute("PRAGMA secure_delete = ON")
            migrations.apply(db)
        return store

    @classmethod
    def in_memory(cls) -> "Store":
        store = cls(sqlite3.connect(":memory:"))
        migrations.apply(store._db)
        return store

    @classmethod
    @contextmanager
    def existing(cls, path: Path) -> Iterator["Store"]:
        """Use the daemon's database for one command, and explain any fault that is met in it."""
        with closing(cls.open(path, create=False)) as store, explained(path):
            yield store

    def examine(self, path: Path) -> None:
        """Read the whole file and try a write, and raise any fault found. Nothing is changed."""
        with explained(path):
            if self._value("PRAGMA quick_check(1)") != "ok":
                raise damaged(path)
            with self.transaction():
                self._db.execute("PRAGMA user_version = 1")
                self._db.conn.rollback()

    def expire(self, text_before: float, rows_before: float, judged: Iterable[str]) -> None:
        """Let go of old text and older rows, and rewrite the file without them.

        Text that the bot flagged, or that a person `judged`, stays as long as its row.
        """
        with self.transaction():
            self._db.execute(
                f"""UPDATE comments SET body = NULL, author = NULL, spans = NULL, look_again = NULL
                    WHERE body IS NOT NULL AND stored < ? AND NOT due AND id NOT {AMONG}
                    AND id NOT IN (SELECT id FROM reports UNION SELECT quoted FROM reports)""",
                (text_before, as_json(judged)),
            )
            for table in ("reports", "moderation", "corrections"):
                self._db.execute(f"DELETE FROM {table} WHERE at < ?", (rows_before,))
            self._db.execute("DELETE FROM messages WHERE at < ?", (text_before,))
            self._db.execute("DELETE FROM told WHERE at < ? AND kind != 'channel'", (rows_before,))
            self._db.execute(
                "DELETE FROM posts WHERE id NOT IN (SELECT coalesce(submission, '') FROM reports)"
            )
            self._db.execute(
                """DELETE FROM comments WHERE stored < ?
                   AND id NOT IN (SELECT id FROM reports UNION SELECT quoted FROM reports)""",
                (rows_before,),
            )
            self._db.execute("DELETE FROM gaps WHERE until < ?", (rows_before,))
        # secure_delete misses the copies that SQLite leaves behind when it moves rows.
        self._db.vacuum()


def _create(path: Path) -> None:
    try:
        path.touch(mode=0o600)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"cannot create {path}: {error.strerror}; set `database`") from error
