"""Merge the repeats of a comment, and keep apart different comments that share an id."""

from collections.abc import Iterator
from hashlib import blake2b

from msgspec.structs import astuple, replace
from sqlite_utils import Database

from bot.comment import DAY, UNNAMED_POST, Comment
from bot.store.tables import WITHOUT_TEXT, Tables, columns, slots

# Of repeats, the last edit with text wins, whatever their order. The others fill its blanks.
_RANK = f"""({{0}}.body NOT IN ({WITHOUT_TEXT}), {{0}}.edited, NOT {{0}}.removed, {{0}}.body,
             {{0}}.notice, {{0}}.approved, {{0}}.label IS 'attack', {{0}}.label IS 'delta')"""
_WINS = f"{_RANK.format('excluded')} > {_RANK.format('comments')}"
_UPDATE = ", ".join(
    f"{name} = iif({_WINS}, coalesce(excluded.{name}, {name}), coalesce({name}, excluded.{name}))"
    for name in Comment.__struct_fields__[1:]
)
_INSERT = f"INTO comments ({columns(Comment)}) VALUES ({slots(Comment)})"
_ADD_NEW = f"INSERT OR IGNORE {_INSERT}"
_MERGE = f"INSERT {_INSERT} ON CONFLICT (id) DO UPDATE SET {_UPDATE}"
_FIND = f"SELECT {columns(Comment)} FROM comments WHERE id = ?"
# A comment's `place` is its row, so it tells the order of reading and, by `starts`, the file.
_TABLES = """
    CREATE TABLE IF NOT EXISTS starts (place INTEGER PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS namesakes (
        place INTEGER PRIMARY KEY, id TEXT, given TEXT, submission TEXT
    );
    CREATE INDEX IF NOT EXISTS namesakes_given ON namesakes (given);
    CREATE INDEX IF NOT EXISTS namesakes_near ON namesakes (given, submission);
"""
_FILE_START = "(SELECT max(place) FROM starts WHERE place <= comments.rowid)"
_NEAREST = ", ".join(
    f"(SELECT id FROM namesakes WHERE given = comments.parent {thread} {side} LIMIT 1)"
    for thread in ("AND submission IS comments.submission", "")
    for side in (
        f"AND place >= {_FILE_START} AND place < comments.rowid ORDER BY place DESC",
        "AND place > comments.rowid ORDER BY place",
        "AND place < comments.rowid ORDER BY place DESC",
    )
)


class Repeats(Tables):
    def __init__(self, db: Database) -> None:
        super().__init__(db)
        db.executescript(_TABLES)
        self._execute = db.conn.execute

    def start_file(self) -> None:
        self._execute("REPLACE INTO starts SELECT coalesce(max(rowid), 0) + 1 FROM comments")

    def add(self, comment: Comment) -> str:
        """Store a comment, and give the id that it has here."""
        if self._execute(_ADD_NEW, astuple(comment)).rowcount:
            return comment.id
        for name in _names(comment):
            stored = self._execute(_FIND, (name,)).fetchone()
            if not stored or is_repeat(comment, Comment(*stored)):
                break
        self._execute(_MERGE, astuple(replace(comment, id=name)))
        if not stored:
            self._execute(
                """INSERT OR IGNORE INTO namesakes
                   SELECT rowid, id, ?1, submission FROM comments WHERE id IN (?1, ?2)""",
                (comment.id, name),
            )
        return name

    def relink(self) -> int:
        """Lead each reply to the nearest bearer of its parent's id, in its thread and file if it
        has one there. Give the number of comments that got a new id."""
        renamed = int(self._value("SELECT count(*) FROM namesakes WHERE id != given"))
        if renamed:
            self._execute(
                f"""UPDATE comments SET parent = coalesce({_NEAREST})
                    WHERE parent IN (SELECT given FROM namesakes)"""
            )
        return renamed


def is_repeat(one: Comment, other: Comment) -> bool:
    """Say whether two records with one id are one comment. They are only if nothing says not."""
    reworded = one.has_text and other.has_text and one.body != other.body
    agreements = [
        _agree(_submission(one), _submission(other)),
        _agree(one.author and one.author.lower(), other.author and other.author.lower()),
        _times_agree(one.created, other.created, roughly=not reworded),
    ]
    if False in agreements:
        return False
    # Reddit does not mark an early edit, so enough else in common vouches for one.
    return not reworded or bool(one.edited or other.edited) or agreements.count(True) >= 2


def _agree(one: str | None, other: str | None) -> bool | None:
    return one == other if one and other else None


def _times_agree(one: float | None, other: float | None, *, roughly: bool) -> bool | None:
    """Some exporters cut a time to the minute or the day."""
    if one is None or other is None:
        return None
    steps = (1, 60, DAY) if roughly else (1,)
    return any(int(min(one, other)) == max(one, other) // step * step for step in steps)


def _submission(comment: Comment) -> str | None:
    return None if (comment.submission or "").startswith(UNNAMED_POST) else comment.submission


def _names(comment: Comment) -> Iterator[str]:
    """Give the ids to try in turn. A later repeat of the comment gets the same ones."""
    yield comment.id
    if comment.submission:
        yield f"{comment.id}@{comment.submission}"
    facts = [comment.submission, comment.author, comment.created]
    for some in (facts, [*facts, comment.body]):
        yield f"{comment.id}@{blake2b(repr(some).encode(), digest_size=6).hexdigest()}"
