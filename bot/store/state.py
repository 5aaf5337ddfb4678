"""What the bot has read, decided and reported."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import astuple
from sqlite_utils import Database, Migrations

from bot.comment import DAY, Comment
from bot.policy import History
from bot.records import Followed, Gap, Report
from bot.store.cases import Cases
from bot.store.schema import migrations
from bot.store.scores import StoredScores
from bot.store.tables import AMONG, as_json, columns, slots
from models.errors import InputError

_REPLACE_FIELDS = ", ".join(f"{name} = excluded.{name}" for name in Comment.__struct_fields__)
# A report uses up its comment unless it never left the bot.
_FILED = "status != 'held' AND NOT (status = 'dropped' AND attempts = 0)"


class Store(Cases, StoredScores):
    @classmethod
    def open(cls, path: Path, *, create: bool = True) -> "Store":
        """The daemon's database, brought up to date. Only its owner can read a new one."""
        if not create and not path.exists():
            raise InputError(f"{path} does not exist yet: `hominem run` creates it")
        with _explained(path):
            if not path.exists():
                path.touch(mode=0o600)
            store = cls(sqlite3.connect(path, timeout=30, check_same_thread=False))
            db = store._db
            if db.tables and Migrations.migrations_table not in db.table_names():
                raise InputError(f"{path} is another program's database: set `database`")
            if len(migrations.applied(db)) > len(migrations.pending(Database(memory=True))):
                raise InputError(f"{path} was written by a newer hominem: upgrade this one")
            db.execute("PRAGMA secure_delete = ON")
            migrations.apply(db)
        return store

    def damage(self) -> str | None:
        finding: str = self._value("PRAGMA quick_check(1)")
        return None if finding == "ok" else finding

    # Comments

    def put(self, comment: Comment, now: float, look_again: float, *, due: bool) -> None:
        """Add a comment or replace it. Whatever quoted words it no longer has goes."""
        self._db.execute(
            f"""INSERT INTO comments ({columns(Comment)}, stored, look_again, due)
                VALUES ({slots(Comment)}, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET {_REPLACE_FIELDS}, due = due OR excluded.due,
                    look_again = excluded.look_again,
                    stored = iif(body IS excluded.body, stored, excluded.stored),
                    spans = iif(body IS excluded.body, spans, NULL)""",
            (*astuple(comment), now, look_again, due),
        )
        self._db.execute(
            """UPDATE reports SET reason = NULL, quote = NULL
               WHERE quoted = ? AND NOT instr(?, quote)""",
            (comment.id, comment.body or ""),
        )

    def listed(self, ids: Iterable[str]) -> set[str]:
        return set(
            self._column(f"SELECT id FROM comments WHERE listed AND id {AMONG}", as_json(ids))
        )

    def mark_listed(self, ids: Iterable[str], subreddit: str) -> None:
        self._db.execute(
            f"""UPDATE comments SET listed = 1, due = due OR why IS NULL, subreddit = ?
                WHERE NOT listed AND id {AMONG}""",
            (subreddit, as_json(ids)),
        )

    def newest(self, subreddit: str) -> tuple[str, float, float | None] | None:
        """The id of the newest listed comment, when it was posted and when decided."""
        row: tuple[str, float, float | None] | None = self._db.execute(
            """SELECT id, created, decided FROM comments WHERE listed AND subreddit = ?
               ORDER BY created DESC, id DESC LIMIT 1""",
            (subreddit,),
        ).fetchone()
        return row

    def due(self, limit: int) -> list[Comment]:
        """The oldest comments that await a decision."""
        return self._select(Comment, "comments WHERE due ORDER BY created, id LIMIT ?", limit)

    def count_due(self) -> int:
        return int(self._value("SELECT count(*) FROM comments WHERE due"))

    def to_look_at(self, now: float, limit: int) -> list[str]:
        """The newest first: a late edit is more urgent than a deletion."""
        query = "SELECT id FROM comments WHERE look_again <= ? ORDER BY created DESC LIMIT ?"
        return self._column(query, now, limit)

    def looked_at(self, ids: Iterable[str], now: float, again: float) -> None:
        self._db.execute(
            f"UPDATE comments SET look_again = ? WHERE look_again <= ? AND id {AMONG}",
            (again, now, as_json(ids)),
        )

    # Reports

    def save(self, report: Report) -> None:
        self._db.execute(
            f"INSERT OR REPLACE INTO reports ({columns(Report)}) VALUES ({slots(Report)})",
            astuple(report),
        )

    def waiting(self) -> list[Report]:
        return self._select(Report, "reports WHERE status = 'waiting' ORDER BY at, id")

    def reports_since(self, subreddit: str, since: float) -> list[Report]:
        query = "reports WHERE subreddit = ? AND (at > ? OR status = 'waiting') ORDER BY at"
        return self._select(Report, query, subreddit, since)

    def history(
        self, comment: Comment, exchange: str | None, live: bool, now: float | None
    ) -> History:
        """Dry-run and live keep separate budgets. Without a time there is no day to count in."""
        row = self._db.execute(
            f"""WITH today AS (
                    SELECT id, action, submission FROM reports WHERE status != 'held'
                        AND subreddit IS :subreddit AND at > :now - {DAY} AND live = :live
                    UNION SELECT id, action, submission FROM reports WHERE status = 'waiting'
                        AND subreddit IS :subreddit AND live = :live
                )
                SELECT
                    EXISTS (SELECT 1 FROM reports WHERE id = :id AND {_FILED}),
                    EXISTS (SELECT 1 FROM reports WHERE exchange = :exchange AND {_FILED}),
                    count(*) FILTER (WHERE action = 'report'),
                    count(*) FILTER (WHERE action = 'report' AND submission = :submission),
                    count(*) FILTER (WHERE action = 'warn')
                FROM today""",
            msgspec.structs.asdict(comment) | {"exchange": exchange, "live": live, "now": now},
        ).fetchone()
        return History(*row)

    # Subreddits

    def followed(self) -> dict[str, Followed]:
        """Those of the latest start."""
        found = self._select(Followed, "subreddits WHERE following ORDER BY name")
        return {subreddit.name: subreddit for subreddit in found}

    def follow(self, subreddit: str, live: bool, start: float, others: Collection[str]) -> None:
        with self.transaction():
            self._db.execute(
                f"UPDATE subreddits SET following = 0 WHERE name NOT {AMONG}", (as_json(others),)
            )
            self._db.execute(
                """INSERT INTO subreddits (name, live, first_start, following) VALUES (?, ?, ?, 1)
                   ON CONFLICT (name) DO UPDATE SET live = excluded.live, following = 1""",
                (subreddit, live, start),
            )

    def polled(self, subreddit: str, now: float) -> None:
        self._db.execute("UPDATE subreddits SET polled = ? WHERE name = ?", (now, subreddit))

    def first_starts(self) -> dict[str, float]:
        return dict(self._db.execute("SELECT name, first_start FROM subreddits"))

    def add_gap(self, gap: Gap) -> None:
        self._db.execute("INSERT INTO gaps VALUES (?, ?, ?)", astuple(gap))

    def gaps(self, subreddit: str) -> list[Gap]:
        return self._select(Gap, "gaps WHERE subreddit = ? ORDER BY since", subreddit)

    # Retention

    def expire(self, text_before: float, rows_before: float, judged: Iterable[str]) -> None:
        """Let go of old text that neither the bot flagged nor a person `judged`, and of older
        rows. Then rewrite the file without them."""
        with self.transaction():
            self.add_actions(self.notices())
            self._db.execute(
                f"""UPDATE comments SET body = NULL, author = NULL, spans = NULL, look_again = NULL
                    WHERE body IS NOT NULL AND stored < ? AND NOT due AND id NOT {AMONG}
                    AND id NOT IN (SELECT id FROM reports UNION SELECT quoted FROM reports)""",
                (text_before, as_json(judged)),
            )
            for table in ("reports", "moderation", "corrections"):
                self._db.execute(f"DELETE FROM {table} WHERE at < ?", (rows_before,))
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


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """A wrong path or file is the user's to fix. A full or busy disk may pass."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"cannot create {path}: {error.strerror}; set `database`") from error
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (
            sqlite3.SQLITE_FULL,
            sqlite3.SQLITE_IOERR,
            sqlite3.SQLITE_BUSY,
        ):
            raise
        raise InputError(f"{path}: {error}") from error
