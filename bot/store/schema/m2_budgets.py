"""Keep what the budgets need to know, and what tells whether a subreddit is being read."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    for statement in (
        "ALTER TABLE comments ADD COLUMN grave INTEGER DEFAULT 0",
        # When a moderator last dealt with it, or it went.
        "ALTER TABLE comments ADD COLUMN settled REAL",
        # The time of an approval that Reddit still shows, though it was of earlier words.
        "ALTER TABLE comments ADD COLUMN stale_approval REAL",
        """UPDATE comments SET grave = 1 WHERE spans NOT NULL AND EXISTS (
               SELECT 1 FROM json_each(spans)
               WHERE json_extract(value, '$.types[0]') = 'vulgar_insult')""",
        """UPDATE comments SET settled = latest
           FROM (SELECT comment, max(at) AS latest FROM moderation GROUP BY comment)
           WHERE id = comment""",
        "ALTER TABLE reports ADD COLUMN queued REAL",
        "UPDATE reports SET queued = at",
        "CREATE INDEX reports_held ON reports (at) WHERE status = 'held'",
        "ALTER TABLE moderation ADD COLUMN gives_reason INTEGER DEFAULT 0",
        "ALTER TABLE moderation ADD COLUMN only_ignores INTEGER DEFAULT 0",
        "ALTER TABLE subreddits ADD COLUMN problem TEXT",
        "ALTER TABLE subreddits ADD COLUMN clock_error REAL DEFAULT 0",
        "ALTER TABLE subreddits ADD COLUMN bots TEXT",
    ):
        db.execute(statement)
