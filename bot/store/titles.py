"""Keep the titles of submissions, with their ratings and flairs."""

from collections.abc import Iterable

from bot.comment import Title
from bot.store.tables import AMONG, REACHABLE, Tables, as_json


class StoredTitles(Tables):
    def get(self, ids: Iterable[str]) -> dict[str, Title]:
        query = f"SELECT id, title, controversy, reasonableness FROM posts WHERE id {AMONG}"
        return {row[0]: Title(*row) for row in self._db.execute(query, (as_json(ids),))}

    def flairs(self, ids: Iterable[str]) -> dict[str, str | None]:
        """Give the flairs that an archive has told of."""
        return dict(
            self._db.execute(f"SELECT id, flair FROM posts WHERE id {AMONG}", (as_json(ids),))
        )

    def upsert(self, submission: str, title: str | None, look_again: float) -> None:
        """Store a title. None lets it go, and keeps its ratings."""
        self._db.execute(
            """INSERT INTO posts (id, title, look_again) VALUES (?, ?, ?)
               ON CONFLICT (id) DO UPDATE
               SET title = excluded.title, look_again = excluded.look_again""",
            (submission, title, look_again),
        )

    def to_look_at(self, now: float, limit: int) -> list[str]:
        """List the titles due their daily look, and those of flagged comments never fetched."""
        query = f"""SELECT DISTINCT submission FROM reports WHERE submission NOT NULL
                    AND {REACHABLE} AND submission NOT IN (
                        SELECT id FROM posts WHERE look_again > ? OR title IS NULL)
                    LIMIT ?"""
        return self._column(query, now, limit)

    def set_ratings(self, submission: str, controversy: float, reasonableness: float) -> None:
        self._db.execute(
            "UPDATE posts SET controversy = ?, reasonableness = ? WHERE id = ?",
            (controversy, reasonableness, submission),
        )
