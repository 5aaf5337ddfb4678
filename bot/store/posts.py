"""The titles of submissions, and their ratings."""

from collections.abc import Iterable

from bot.records import Topic
from bot.store.tables import AMONG, Tables, as_json


class Posts(Tables):
    def topics(self, ids: Iterable[str]) -> dict[str, Topic]:
        found = self._select(Topic, f"posts WHERE id {AMONG}", as_json(ids))
        return {topic.id: topic for topic in found}

    def put_title(self, submission: str, title: str | None, look_again: float) -> None:
        """None lets the title go, and keeps its ratings."""
        self._db.execute(
            """INSERT INTO posts (id, title, look_again) VALUES (?, ?, ?)
               ON CONFLICT (id) DO UPDATE
               SET title = excluded.title, look_again = excluded.look_again""",
            (submission, title, look_again),
        )

    def titles_to_look_at(self, now: float, limit: int) -> list[str]:
        """Daily, for deletions, and those of flagged comments that were never fetched."""
        query = """SELECT id FROM posts WHERE look_again <= ? AND title IS NOT NULL
                   UNION SELECT submission FROM reports
                   WHERE submission IS NOT NULL AND submission NOT IN (SELECT id FROM posts)
                   LIMIT ?"""
        return self._column(query, now, limit)

    def rate(self, submission: str, controversy: float, reasonableness: float) -> None:
        self._db.execute(
            "UPDATE posts SET controversy = ?, reasonableness = ? WHERE id = ?",
            (controversy, reasonableness, submission),
        )
