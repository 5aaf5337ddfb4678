"""Apply what an archive knows of how its comments ended."""

from sqlite_utils import Database

from bot.moderation import ModAction
from bot.store.spooling.things import Fate
from bot.store.tables import WITHOUT_TEXT, Tables


class Fates(Tables):
    def __init__(self, db: Database) -> None:
        super().__init__(db)
        db.execute(
            "CREATE TABLE IF NOT EXISTS fates (fate TEXT, id TEXT, PRIMARY KEY (fate, id))"
            " WITHOUT ROWID"
        )

    def add(self, fate: Fate) -> None:
        self._db.conn.execute("INSERT OR IGNORE INTO fates VALUES (?, ?)", (fate.fate, fate.id))

    def drop_posts(self) -> None:
        """Move a post's author to the post: ConvoKit keeps that, and its text, among comments."""
        opening = "comments.id IN (SELECT id FROM fates JOIN posts USING (id) WHERE fate = 'opens')"
        self._db.execute(
            f"""UPDATE posts SET author = coalesce(posts.author, comments.author) FROM comments
                WHERE comments.id = posts.id AND {opening}"""
        )
        self._db.execute(f"DELETE FROM comments WHERE {opening}")

    def label_conversations(self) -> None:
        """Label the last comment of each derailed conversation an attack, and the rest not."""
        if not self._value(
            "SELECT EXISTS (SELECT 1 FROM fates WHERE fate IN ('derailed', 'civil'))"
        ):
            return
        self._db.execute(
            """UPDATE comments SET label = 'attack' WHERE label IS NULL AND id IN (
                   SELECT first_value(id) OVER (
                       PARTITION BY submission ORDER BY created DESC, rowid DESC
                   ) FROM comments
                   WHERE submission IN (SELECT id FROM fates WHERE fate = 'derailed')
                       AND id NOT IN (SELECT parent FROM comments WHERE parent NOT NULL)
               )"""
        )
        self._db.execute(
            """UPDATE comments SET label = 'other' WHERE label IS NULL
               AND submission IN (SELECT id FROM fates WHERE fate IN ('derailed', 'civil'))"""
        )

    def removals(self) -> list[ModAction]:
        """List the removals of comments whose text is known, as the mod log would tell of them."""
        rows = self._db.execute(
            f"""SELECT id, fate FROM fates JOIN comments USING (id)
                WHERE fate IN ('removed', 'taken_down') AND body NOT IN ({WITHOUT_TEXT})"""
        )
        return [
            ModAction(
                id=f"{name} {fate}",
                comment=name,
                at=None,
                removes=True,
                by_person=fate == "removed",
            )
            for name, fate in rows
        ]

    def deleted(self) -> list[str]:
        return self._column("SELECT id FROM fates WHERE fate = 'deleted'")
