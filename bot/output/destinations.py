"""Refuse a file that cannot be written, or that must not be."""

import os
from collections.abc import Sequence
from pathlib import Path

from bot.archive.sources import STDIN, Source
from bot.config import Config
from models.errors import InputError


def check_outputs(outputs: Sequence[Path], files: Sequence[Source], config: Config) -> None:
    """Before hours of scoring, and without touching any of them."""
    taken = {_identity(Path(config.database)): "the daemon's database"}
    for file in files:
        taken[_identity(Path("/dev/stdin" if file == STDIN else file))] = "an archive to be read"
    for path in outputs:
        if role := taken.get(_identity(path)):
            raise InputError(f"{path} is {role}: name another file")
        taken[_identity(path)] = "named twice"
        folder = path.resolve().parent
        if path.is_dir() or not folder.is_dir():
            raise InputError(f"cannot write {path}: name a file in a folder that exists")
        if not os.access(path if path.exists() else folder, os.W_OK):
            raise InputError(f"cannot write {path}: permission denied")


def _identity(path: Path) -> object:
    """The same under any name or link."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
