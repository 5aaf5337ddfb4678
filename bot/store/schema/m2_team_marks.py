"""Give each moderator marks of their own, and a personal link. Earlier marks have no name."""

from sqlite_utils import Database

from bot.store.marks import text_key
from bot.store.tables import WITHOUT_TEXT


def migrate(db: Database) -> None:
    db.register_function(text_key)
    for statement in (
        """CREATE TABLE marks (
            comment TEXT, moderator TEXT, question TEXT, mark TEXT, at REAL,
            outdated INTEGER,           -- the author has changed the text since
            PRIMARY KEY (comment, moderator, question)
        )""",
        f"""INSERT INTO marks
            SELECT id, '', iif(mark IN ('attack', 'fine'), 'comment', 'warning'), mark, marked,
                coalesce(body NOT IN ({WITHOUT_TEXT}), 0)
                AND max(edited, iif(stored > decided, stored, 0)) > marked
            FROM comments WHERE mark NOT NULL""",
        # The two columns stay, since SQLite before 3.35 cannot drop one.
        "UPDATE comments SET mark = NULL, marked = NULL WHERE mark NOT NULL",
        f"""CREATE TRIGGER marks_outdated AFTER UPDATE OF body ON comments
            WHEN new.body != old.body AND new.body NOT IN ({WITHOUT_TEXT})
            BEGIN UPDATE marks SET outdated = 1 WHERE comment = new.id; END""",
        """CREATE TRIGGER marks_expired AFTER DELETE ON comments
           BEGIN DELETE FROM marks WHERE comment = old.id; END""",
        "ALTER TABLE corrections RENAME TO unnamed_corrections",
        """CREATE TABLE corrections (
            body TEXT, attack INTEGER, at REAL, moderator TEXT,
            key TEXT                    -- shared by texts that differ only in case or spacing
        )""",
        "INSERT INTO corrections SELECT *, '', text_key(body) FROM unnamed_corrections",
        "DROP TABLE unnamed_corrections",
        "CREATE INDEX corrections_key ON corrections (key)",
        "CREATE TABLE links (moderator TEXT PRIMARY KEY, digest TEXT UNIQUE, issued REAL)",
    ):
        db.execute(statement)
