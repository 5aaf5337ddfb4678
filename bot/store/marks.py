"""Keep the verdicts that moderators gave in `hominem review`: on comments, and on typed text."""

import unicodedata
from collections import defaultdict
from hashlib import blake2b
from typing import Literal, NamedTuple

from bot.moderation import Mark
from bot.store.tables import Tables

Question = Literal["comment", "warning"]
QUESTIONS: dict[Mark, Question] = {
    "attack": "comment",
    "fine": "comment",
    "useful": "warning",
    "needless": "warning",
}
UNNAMED = ""  # stands for whoever marks without a personal link


class Marking(NamedTuple):
    """One moderator's answer to one question about a comment or a typed text."""

    moderator: str
    mark: Mark
    at: float
    outdated: bool = False  # the author has changed the text since


class TypedText(NamedTuple):
    """A text that moderators typed, in its latest spelling, with their marks."""

    body: str
    marks: tuple[Marking, ...]


class Marks(Tables):
    def mark_comment(self, comment: str, mark: Mark, now: float, moderator: str = UNNAMED) -> None:
        """Keep a moderator's mark, in place of their earlier answer to the same question."""
        self._db.execute(
            "REPLACE INTO marks SELECT id, ?, ?, ?, ?, 0 FROM comments WHERE id = ?",
            (moderator, QUESTIONS[mark], mark, now, comment),
        )

    def clear_comment(self, comment: str, question: Question, moderator: str) -> None:
        """Take back one moderator's answer to one question."""
        self._db.execute(
            "DELETE FROM marks WHERE comment = ? AND question = ? AND moderator = ?",
            (comment, question, moderator),
        )

    def mark_text(
        self, text: str, is_attack: bool | None, now: float, moderator: str = UNNAMED
    ) -> None:
        """Keep a moderator's verdict on a text that they typed. None takes it back."""
        key = text_key(text)
        with self.transaction():
            self._db.execute(
                "DELETE FROM corrections WHERE key = ? AND moderator = ?", (key, moderator)
            )
            if is_attack is not None:
                self._db.execute(
                    "INSERT INTO corrections VALUES (?, ?, ?, ?, ?)",
                    (text.strip(), is_attack, now, moderator, key),
                )

    def on_comment(self, comment: str) -> tuple[Marking, ...]:
        query = "SELECT moderator, mark, at, outdated FROM marks WHERE comment = ? ORDER BY at"
        return tuple(Marking(*row) for row in self._db.execute(query, (comment,)))

    def on_comments(self) -> dict[str, tuple[Marking, ...]]:
        """List the marks of each marked comment, oldest first."""
        found = defaultdict(list)
        query = "SELECT comment, moderator, mark, at, outdated FROM marks ORDER BY at"
        for comment, moderator, mark, at, outdated in self._db.execute(query):
            found[comment].append(Marking(moderator, mark, at, bool(outdated)))
        return {comment: tuple(marks) for comment, marks in found.items()}

    def on_texts(self) -> dict[str, TypedText]:
        """List the typed texts that have a mark, by their `text_key`, oldest first."""
        found: dict[str, TypedText] = {}
        query = "SELECT key, body, moderator, attack, at FROM corrections ORDER BY at"
        for key, body, moderator, is_attack, at in self._db.execute(query):
            earlier = found[key].marks if key in found else ()
            marking = Marking(moderator, "attack" if is_attack else "fine", at)
            found[key] = TypedText(body, (*earlier, marking))
        return found


def text_key(text: str) -> str:
    """Name a text, so that copies which differ only in case or spacing count as one."""
    lines = unicodedata.normalize("NFKC", text).casefold().splitlines()
    plain = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    return blake2b(plain.encode(), digest_size=12).hexdigest()
