"""Keep batches of judgements on disk, in their order."""

import zlib
from collections.abc import Iterator

import msgspec
from sqlite_utils import Database

from bot.decision import Judgement
from bot.store.tables import Tables


class Batches(Tables):
    def __init__(self, db: Database, table: str) -> None:
        super().__init__(db)
        self._table = table
        db.execute(f"CREATE TABLE IF NOT EXISTS {table} (judgements BLOB)")

    def append(self, batch: list[Judgement]) -> None:
        packed = zlib.compress(msgspec.msgpack.encode(batch), 1)
        with self.transaction():
            self._db.execute(f"INSERT INTO {self._table} VALUES (?)", (packed,))

    def pop_first(self) -> list[Judgement]:
        first = f"FROM {self._table} WHERE rowid = (SELECT min(rowid) FROM {self._table})"
        with self.transaction():
            return _unpacked(self._value(f"DELETE {first} RETURNING judgements"))

    def __iter__(self) -> Iterator[list[Judgement]]:
        rows = self._db.execute(f"SELECT judgements FROM {self._table} ORDER BY rowid")
        return (_unpacked(packed) for (packed,) in rows)


def _unpacked(packed: bytes) -> list[Judgement]:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=list[Judgement])
