"""Walk a spooled archive as trees of replies, for its statistics."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.comment import Comment
from bot.store.spooling.spool import Spool


class Node(NamedTuple):
    submission: str | None  # that of its tree's root
    title: str | None
    poster: str | None
    depth: int
    score: float | None
    comment: Comment


class Trees(Spool):
    def leave_to_labels(self) -> None:
        """Leave the model only what has no label to score, even if moderators removed it."""
        self._db.execute("UPDATE comments SET due = due AND label IS NULL, removed = 0")

    def walk(self) -> Iterator[Node]:
        """Go depth first, a submission at a time. A comment whose parent is missing is a root."""
        self._db.execute("CREATE INDEX comments_replies ON comments (parent, id) WHERE listed")
        columns = ", ".join(f"comments.{name}" for name in Comment.__struct_fields__)
        rows = self._db.execute(
            f"""WITH RECURSIVE walk (id, root, depth) AS (
                    SELECT id, submission, 0 FROM comments WHERE listed AND NOT EXISTS (
                        SELECT 1 FROM comments AS above WHERE above.id = comments.parent AND listed
                    )
                    UNION ALL
                    SELECT comments.id, root, depth + 1 FROM walk
                    JOIN comments ON parent = walk.id AND listed
                    ORDER BY 3 DESC, 2
                    LIMIT -1  -- without which SQLite 3.40 optimises the order away
                )
                SELECT root, title, posts.author, depth, attack, {columns} FROM walk
                CROSS JOIN comments ON comments.id = walk.id LEFT JOIN posts ON posts.id = root"""
        )
        for submission, title, poster, depth, score, *fields in rows:
            yield Node(submission, title, poster, depth, score, Comment(*fields))
