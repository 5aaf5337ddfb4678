"""The verdicts that people gave in `hominem review`: on comments, and on typed text."""

from bot.moderation import Mark
from bot.store.tables import Tables


class Marks(Tables):
    def mark_comment(self, comment: str, mark: Mark | None, now: float) -> None:
        """Keep a person's verdict on a comment. None takes it back."""
        self._db.execute(
            "UPDATE comments SET mark = ?, marked = ? WHERE id = ?", (mark, now, comment)
        )

    def mark_text(self, text: str, is_attack: bool | None, now: float) -> None:
        """Keep a person's verdict on a text that they typed. None takes it back."""
        if is_attack is None:
            self._db.execute("DELETE FROM corrections WHERE body = ?", (text,))
        else:
            self._db.execute("REPLACE INTO corrections VALUES (?, ?, ?)", (text, is_attack, now))

    def texts(self) -> dict[str, bool]:
        rows = self._db.execute("SELECT body, attack FROM corrections ORDER BY at")
        return {text: bool(is_attack) for text, is_attack in rows}
