"""Keep the comments that the bot has read, and note which await a decision or another look."""

from collections.abc import Iterable

from msgspec.structs import astuple

from bot.comment import Comment
from bot.store.tables import AMONG, REACHABLE, Tables, as_json, columns, slots

_REPLACE_FIELDS = ", ".join(f"{name} = excluded.{name}" for name in Comment.__struct_fields__)


class Comments(Tables):
    def get(self, ids: Iterable[str]) -> dict[str, Comment]:
        found = self._select(Comment, f"comments WHERE id {AMONG}", as_json(ids))
        return {comment.id: comment for comment in found}

    def above(self, ids: Iterable[str]) -> set[str]:
        """Find the comments that these answer, at any remove."""
        query = f"""WITH RECURSIVE above (id) AS (
                        SELECT parent FROM comments WHERE id {AMONG}
                        UNION SELECT parent FROM comments JOIN above USING (id)
                    ) SELECT id FROM above"""
        return set(self._column(query, as_json(ids)))

    def upsert(self, comment: Comment, now: float, look_again: float, *, due: bool) -> None:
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
        """Give the id of the newest listed comment, when it was posted, and when decided."""
        row: tuple[str, float, float | None] | None = self._db.execute(
            """SELECT id, created, decided FROM comments WHERE listed AND subreddit = ?
               ORDER BY created DESC, id DESC LIMIT 1""",
            (subreddit,),
        ).fetchone()
        return row

    def last_listed(self, subreddit: str, limit: int) -> list[str]:
        """List the newest comments that the subreddit's listing has shown."""
        query = "SELECT id FROM comments WHERE listed AND subreddit = ? ORDER BY created DESC"
        return self._column(f"{query} LIMIT ?", subreddit, limit)

    def due(self, limit: int) -> list[Comment]:
        """List the oldest comments that await a decision."""
        return self._select(Comment, "comments WHERE due ORDER BY created, id LIMIT ?", limit)

    def make_due(self, comment: str) -> None:
        self._db.execute("UPDATE comments SET due = 1 WHERE id = ?", (comment,))

    def settle(self, comment: str, at: float) -> None:
        """Note that a moderator dealt with a comment, or that it went, unless later is known."""
        self._db.execute(
            "UPDATE comments SET settled = ? WHERE id = ? AND coalesce(settled, 0) < ?",
            (at, comment, at),
        )

    def settle_once(self, comment: str, at: float) -> None:
        """Note that a moderator dealt with a comment, unless that is known already."""
        self._db.execute(
            "UPDATE comments SET settled = ? WHERE id = ? AND settled IS NULL", (at, comment)
        )

    def stale_approvals(self, ids: Iterable[str]) -> dict[str, float]:
        """Give the times of the approvals that were of a comment's earlier words."""
        query = f"SELECT id, stale_approval FROM comments WHERE id {AMONG} AND stale_approval >= 0"
        return dict(self._db.execute(query, (as_json(ids),)))

    def set_stale_approval(self, comment: str, at: float) -> None:
        self._db.execute("UPDATE comments SET stale_approval = ? WHERE id = ?", (at, comment))

    def count_due(self) -> int:
        return int(self._value("SELECT count(*) FROM comments WHERE due"))

    def to_look_at(self, now: float, limit: int) -> list[str]:
        """List those due another look, newest first: a late edit is more urgent than a deletion."""
        query = f"""SELECT id FROM comments WHERE look_again <= ? AND {REACHABLE}
                    ORDER BY created DESC LIMIT ?"""
        return self._column(query, now, limit)

    def looked_at(self, ids: Iterable[str], now: float, again: float) -> None:
        self._db.execute(
            f"UPDATE comments SET look_again = ? WHERE look_again <= ? AND id {AMONG}",
            (again, now, as_json(ids)),
        )

    def notices(self) -> list[Comment]:
        """List what moderators posted as such, as far as it still has its text."""
        return self._select(Comment, "comments WHERE notice AND body IS NOT NULL")
