"""Keep the messages that wait for a channel, and note what the team has been told."""

from collections.abc import Collection, Iterable

from msgspec.structs import astuple

from bot.report import Message
from bot.store.tables import AMONG, Tables, as_json, columns, slots


class Messages(Tables):
    def add(self, message: Message) -> None:
        query = f"INSERT INTO messages ({columns(Message)}) VALUES ({slots(Message)})"
        self._db.execute(query, astuple(message))

    def note_attempt(self, message: Message) -> None:
        self._db.execute(
            "UPDATE messages SET attempts = ?, retry_at = ? WHERE id = ?",
            (message.attempts, message.retry_at, message.id),
        )

    def remove(self, messages: Iterable[Message]) -> None:
        ids = as_json(one.id for one in messages)
        self._db.execute(f"DELETE FROM messages WHERE id {AMONG}", (ids,))

    def waiting(self, channel: str) -> list[Message]:
        """List a channel's messages: those about failures first, and then the oldest."""
        query = "messages WHERE channel = ? ORDER BY topic != 'failures', id"
        return self._select(Message, query, channel)

    def count_waiting(self, subreddit: str) -> int:
        return int(self._value("SELECT count(*) FROM messages WHERE subreddit = ?", subreddit))

    def redirect(self, subreddit: str, channels: Collection[str], heir: str | None) -> None:
        """Give the `heir` what waits for any channel but these. With no heir, it is dropped."""
        others = f"subreddit = ? AND channel NOT {AMONG}"
        if heir:
            query = f"UPDATE messages SET channel = ?, attempts = 0, retry_at = 0 WHERE {others}"
            self._db.execute(query, (heir, subreddit, as_json(channels)))
        self._db.execute(f"DELETE FROM messages WHERE {others}", (subreddit, as_json(channels)))

    def told(self, subreddit: str, kind: str) -> dict[str, float]:
        """List the subjects of one kind that the team was told of, each with when."""
        query = "SELECT subject, at FROM told WHERE subreddit = ? AND kind = ?"
        return dict(self._db.execute(query, (subreddit, kind)))

    def note_told(self, subreddit: str, kind: str, subject: str, now: float) -> None:
        self._db.execute("REPLACE INTO told VALUES (?, ?, ?, ?)", (subreddit, kind, subject, now))

    def forget_told(self, subreddit: str, kind: str, subjects: Collection[str]) -> None:
        """Let these subjects be told again, if they come up again."""
        if subjects:
            self._db.execute(
                f"DELETE FROM told WHERE subreddit = ? AND kind = ? AND subject {AMONG}",
                (subreddit, kind, as_json(subjects)),
            )
