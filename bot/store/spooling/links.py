"""Mend the links between spooled comments and their threads, once all of them are in."""

from bot.comment import UNNAMED_POST
from bot.store.tables import Tables

HAS_PARENT = "EXISTS (SELECT 1 FROM comments AS above WHERE above.id = comments.parent)"
_UNPLACED = f"coalesce(submission GLOB '{UNNAMED_POST}*', 1)"


class Links(Tables):
    def place(self) -> None:
        """Give a comment that names none its parent's submission, and its post's subreddit."""
        self._db.execute(
            f"""CREATE TEMP TABLE unplaced AS
                SELECT id, parent FROM comments WHERE {_UNPLACED} AND parent NOT NULL"""
        )
        self._db.execute("CREATE INDEX unplaced_parent ON unplaced (parent)")
        self._db.execute(
            f"""WITH RECURSIVE placed (id, submission) AS (
                    SELECT id, submission FROM comments
                    WHERE id IN (SELECT parent FROM unplaced) AND NOT {_UNPLACED}
                    UNION ALL
                    SELECT unplaced.id, submission FROM placed JOIN unplaced ON parent = placed.id
                )
                UPDATE comments SET submission = placed.submission
                FROM placed WHERE placed.id = comments.id"""
        )
        self._db.execute("DROP TABLE unplaced")
        self._db.execute(
            """UPDATE comments SET subreddit = posts.subreddit FROM posts
               WHERE comments.subreddit IS NULL AND posts.id = submission
                   AND posts.subreddit NOT NULL"""
        )

    def cut_false(self, *, ids_recur: bool) -> None:
        """Drop a parent that answers its own reply or, where ids recur, is in another thread."""
        self._db.execute(
            """UPDATE comments SET parent = NULL WHERE EXISTS (
                   SELECT 1 FROM comments AS above WHERE above.id = comments.parent AND (
                       above.parent = comments.id OR (? AND above.submission != comments.submission)
                   )
               )""",
            (ids_recur,),
        )
