"""Keep what a team's own rules need: flairs, listed words, and each author's recent reports."""

from sqlite_utils import Database

_WHEN = """iif({0}.action = 'report' AND {0}.status IN ('dry_run', 'waiting', 'sent'),
               coalesce({0}.queued, {0}.at), NULL)"""
_NOTE = f"UPDATE comments SET reported = {_WHEN.format('new')} WHERE id = new.id;"


def migrate(db: Database) -> None:
    for statement in (
        "ALTER TABLE posts ADD COLUMN flair TEXT",
        # It has words from `always_report`.
        "ALTER TABLE comments ADD COLUMN always_report INTEGER DEFAULT 0",
        "CREATE INDEX comments_always ON comments (id) WHERE always_report",
        # When it was reported as an attack. Its author's name stays in this table alone.
        "ALTER TABLE comments ADD COLUMN reported REAL",
        f"""UPDATE comments SET reported = {_WHEN.format("reports")}
            FROM reports WHERE reports.id = comments.id""",
        f"CREATE TRIGGER report_added AFTER INSERT ON reports BEGIN {_NOTE} END",
        f"CREATE TRIGGER report_changed AFTER UPDATE OF status ON reports BEGIN {_NOTE} END",
        """CREATE INDEX comments_reported ON comments (author COLLATE NOCASE, subreddit, reported)
           WHERE reported NOT NULL""",
        "CREATE INDEX moderation_comment ON moderation (comment)",
    ):
        db.execute(statement)
