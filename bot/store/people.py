"""What people said of comments: on Reddit, and in `hominem review`."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import astuple

from bot.comment import Comment
from bot.rulings import Mark, ModAction, notice_action
from bot.store.tables import Tables, columns, slots


class People(Tables):
    def add_actions(self, actions: Iterable[ModAction]) -> None:
        with self.transaction():
            self._db.conn.executemany(
                f"REPLACE INTO moderation ({columns(ModAction)}) VALUES ({slots(ModAction)})",
                map(astuple, actions),
            )

    def log_read(self, subreddit: str, until: float | None) -> None:
        """None if the bot may not read it."""
        self._db.execute("UPDATE subreddits SET log_read = ? WHERE name = ?", (until, subreddit))

    def notices(self) -> list[ModAction]:
        """The removal notices that still have their text."""
        found = self._select(Comment, "comments WHERE notice AND body IS NOT NULL")
        return list(filter(None, map(notice_action, found)))

    def actions(self) -> dict[str, list[ModAction]]:
        """By comment, in the order in which they were stored."""
        known = [*self._select(ModAction, "moderation ORDER BY rowid"), *self.notices()]
        by_comment = defaultdict(list)
        for action in {action.id: action for action in known}.values():
            by_comment[action.comment].append(action)
        return dict(by_comment)

    def mark(self, comment: str, mark: Mark | None, now: float) -> None:
        """None takes a mark back."""
        self._db.execute(
            "UPDATE comments SET mark = ?, marked = ? WHERE id = ?", (mark, now, comment)
        )

    def correct(self, text: str, is_attack: bool | None, now: float) -> None:
        """Keep a person's verdict on a text that they typed. None takes it back."""
        if is_attack is None:
            self._db.execute("DELETE FROM corrections WHERE body = ?", (text,))
        else:
            self._db.execute("REPLACE INTO corrections VALUES (?, ?, ?)", (text, is_attack, now))

    def corrections(self) -> dict[str, bool]:
        rows = self._db.execute("SELECT body, attack FROM corrections ORDER BY at")
        return {text: bool(is_attack) for text, is_attack in rows}
