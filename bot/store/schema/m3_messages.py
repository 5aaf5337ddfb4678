"""Keep the messages to the team until they are sent, and what has been told already."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    for statement in (
        """CREATE TABLE messages (
            id INTEGER PRIMARY KEY AUTOINCREMENT, channel TEXT, subreddit TEXT, topic TEXT,
            text TEXT, quote TEXT, quoted TEXT, at REAL, attempts INTEGER, retry_at REAL
        )""",
        "CREATE INDEX messages_quoted ON messages (quoted)",
        """CREATE TRIGGER messages_unsaid AFTER UPDATE OF body ON comments
           WHEN new.body IS NOT old.body BEGIN
               DELETE FROM messages WHERE quoted = new.id
                   AND NOT instr(coalesce(new.body, ''), quote);
           END""",
        """CREATE TABLE told (
            subreddit TEXT, kind TEXT, subject TEXT, at REAL, PRIMARY KEY (subreddit, kind, subject)
        )""",
    ):
        db.execute(statement)
