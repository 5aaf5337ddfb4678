"""Tell the database's faults that a person has to fix from those that may pass."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from models.errors import InputError

_PASSING = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY)


def is_damage(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def damaged(database: Path | str) -> InputError:
    return InputError(
        f"{database} is damaged or not a database: restore a backup, or move it away and the bot"
        " starts a new one"
    )


def read_only(database: Path | str) -> InputError:
    return InputError(f"{database} is read-only: let the bot's user write to it and its folder")


def lasting(error: sqlite3.Error, database: Path | str) -> InputError | None:
    """Say how to fix a fault, unless it is one that may pass, as a full or busy disk may."""
    if is_damage(error):
        return damaged(database)
    if _code(error) == sqlite3.SQLITE_READONLY:
        return read_only(database)
    return None if _code(error) in _PASSING else InputError(f"{database}: {error}")


@contextmanager
def explained(database: Path) -> Iterator[None]:
    """Turn a fault that will last into a message that names the file."""
    try:
        yield
    except sqlite3.Error as error:
        if fault := lasting(error, database):
            raise fault from error
        raise


def _code(error: sqlite3.Error) -> int:
    """Give SQLite's code. Python raises an OperationalError without one for garbled text."""
    garbled = sqlite3.SQLITE_CORRUPT if isinstance(error, sqlite3.OperationalError) else 0
    code: int = getattr(error, "sqlite_errorcode", garbled)
    return code & 0xFF
