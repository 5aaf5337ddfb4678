"""A spool with a name, which also keeps what a replay has said so far."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bot.decision import Judgement
from bot.store.spooling.spool import Spool
from models.errors import InputError

_MARK = b"homR"  # SQLite's application id, at byte 68 of the file


class Checkpoint(Spool):
    def __init__(self, path: Path, fingerprint: str) -> None:
        """Only its owner can read it. A file made for anything else is left as it is."""
        try:
            if path.exists() and path.stat().st_size:
                with path.open("rb") as file:
                    if file.read(72)[68:] != _MARK:
                        raise InputError(f"{path} is not a replay's state: name a new file")
            else:
                path.touch(mode=0o600)
                path.chmod(0o600)
            connection = sqlite3.connect(path, timeout=0)
            connection.executescript(
                f"""PRAGMA locking_mode = EXCLUSIVE;
                    BEGIN EXCLUSIVE;
                    PRAGMA application_id = {int.from_bytes(_MARK)};
                    CREATE TABLE IF NOT EXISTS made_for (fingerprint TEXT);
                    CREATE TABLE IF NOT EXISTS files (problems INTEGER, complaints TEXT);
                    CREATE TABLE IF NOT EXISTS batches (judgements BLOB);"""
            )
            with connection:
                made_for = connection.execute("SELECT fingerprint FROM made_for").fetchone()
                if made_for is None:
                    connection.execute("INSERT INTO made_for VALUES (?)", (fingerprint,))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: {error}") from error
        if made_for not in (None, (fingerprint,)):
            connection.close()
            raise InputError(
                f"{path} was made for other archives, options, settings or models:"
                " delete it to start again"
            )
        super().__init__(connection)

    def keep_file(self, problems: int, complaints: list[str]) -> None:
        self._db.execute("INSERT INTO files VALUES (?, ?)", (problems, json.dumps(complaints)))

    def kept_files(self) -> list[tuple[int, list[str]]]:
        """What was wrong in each of the files that were read to the end."""
        rows = self._db.execute("SELECT problems, complaints FROM files ORDER BY rowid")
        return [(problems, json.loads(complaints)) for problems, complaints in rows]

    def keep_batch(self, batch: list[Judgement]) -> None:
        packed = zlib.compress(msgspec.msgpack.encode(batch), 1)
        self._db.execute("INSERT INTO batches VALUES (?)", (packed,))

    def kept_batches(self) -> Iterator[list[Judgement]]:
        for (packed,) in self._db.execute("SELECT judgements FROM batches ORDER BY rowid"):
            yield msgspec.msgpack.decode(zlib.decompress(packed), type=list[Judgement])
