"""Keep a spool under a name, together with what a replay has said so far."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path

import msgspec

from bot.store.spooling.batches import Batches
from bot.store.spooling.findings import Findings
from bot.store.spooling.spool import Spool
from bot.store.spooling.things import Thing
from models.errors import InputError

_MARK = b"homR"  # SQLite's application id, at byte 68 of the file


class Checkpoint(Spool):
    def __init__(self, path: Path, fingerprint: str) -> None:
        """Open a file that only its owner can read. One made for anything else is left alone."""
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
                    CREATE TABLE IF NOT EXISTS findings (findings BLOB);"""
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
        self.decided = Batches(self._db, "batches")
        for kept in self._column("SELECT findings FROM findings"):
            self.findings = msgspec.json.decode(kept, type=Findings)

    def add_file(self, things: Iterable[Thing], until: float | None) -> None:
        super().add_file(things, until)
        findings = msgspec.json.encode(self.findings)
        self._db.execute("REPLACE INTO findings (rowid, findings) VALUES (1, ?)", (findings,))
