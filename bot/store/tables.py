"""Give every group of queries what it needs: the connection, and rows as records."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from models.text.readable import PLACEHOLDERS

S = TypeVar("S", bound=Struct)

AMONG = "IN (SELECT value FROM json_each(?))"
REACHABLE = """coalesce(subreddit, '') NOT IN (
                   SELECT name FROM subreddits WHERE following AND problem NOT NULL)"""
WITHOUT_TEXT = ", ".join(f"'{text}'" for text in sorted(PLACEHOLDERS))


def columns(record: type[Struct]) -> str:
    return ", ".join(record.__struct_fields__)


def slots(record: type[Struct]) -> str:
    return ", ".join("?" * len(record.__struct_fields__))


def as_json(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()


class Tables:
    """One part of the store: the queries on one kind of fact."""

    def __init__(self, db: Database) -> None:
        self._db = db

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. The lock comes first, as SQLite fails a reader who asks later."""
        if self._db.conn.in_transaction:
            yield
            return
        with self._db.conn:
            self._db.conn.execute("BEGIN IMMEDIATE")
            yield

    def _select(self, record: type[S], source: str, *values: object) -> list[S]:
        rows = self._db.execute(f"SELECT {columns(record)} FROM {source}", values)
        fields = record.__struct_fields__
        named = [dict(zip(fields, row, strict=False)) for row in rows]
        return msgspec.convert(named, list[record], strict=False)  # type: ignore[valid-type]

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._db.execute(query, values)]

    def _value(self, query: str, *values: object) -> Any:
        return self._column(query, *values)[0]
