"""Write an output only over an earlier one of its kind, and only once it is complete."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from models.errors import InputError

_LONGEST_LOOK = 10_000_000  # bytes; a PDF keeps its maker's name at its end


class Kind(NamedTuple):
    """A kind of output: what to call it, and a pattern that only its own files open with."""

    name: str
    opening: bytes


PAGE = Kind("a page of `replay`", rb"<!doctype html>.{0,4000}?<title>hominem replay")
# One to which somebody has added labels is theirs.
SPREADSHEET = Kind(
    "a spreadsheet of `replay`", rb'\xef\xbb\xbf"id","posted_utc",(?![^\n]*(?i:label))'
)


def check_distinct(outputs: Sequence[Path], in_use: dict[Path, str]) -> None:
    """Refuse an output that is named twice, or is one of the files `in_use`, under any name."""
    taken = {_identity(path): role for path, role in in_use.items()}
    for path in outputs:
        if role := taken.get(_identity(path)):
            raise InputError(f"{path} is {role}: name another file")
        taken[_identity(path)] = "named twice"
        _check_writable(path)


def check_replaceable(path: Path, kind: Kind) -> None:
    """Refuse a file that holds anything but an earlier output of this kind. It is not touched."""
    _check_writable(path)
    if not path.is_file():
        return
    with _explained(path), path.open("rb") as file:
        start = file.read(_LONGEST_LOOK)
    blank = not start and path.suffix.lower() != ".toml"  # an empty config is a valid one
    if not (blank or re.match(kind.opening, start, re.DOTALL)):
        raise InputError(f"{path} exists and is not {kind.name}: name another file, or delete it")


@contextmanager
def replacing(path: Path, kind: Kind) -> Iterator[Path]:
    """Give a path to write to, and move that into place if all goes well and it may."""
    with _explained(path):
        if _is_stream(path):
            yield path
            return
        target = path.resolve()
        with TemporaryDirectory(prefix=".hominem-", dir=target.parent) as folder:
            yield (draft := Path(folder, path.name))
            check_replaceable(path, kind)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def _check_writable(path: Path) -> None:
    folder = Path(os.path.realpath(path)).parent
    if _is_stream(path):
        return
    if path.is_dir() or not folder.is_dir():
        raise InputError(f"cannot write {path}: name a file in a folder that exists")
    if not all(os.access(one, os.W_OK) for one in (folder, path) if one.exists()):
        raise InputError(f"cannot write {path}: permission denied")


def _is_stream(path: Path) -> bool:
    """Say whether a path is a pipe, a device or standard output, none of which can be replaced."""
    return path.is_fifo() or path.is_char_device() or path == Path("/dev/stdout")


def _identity(path: Path) -> object:
    """Give a value that is the same for a file under any name or link."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
