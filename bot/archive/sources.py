"""Which files a user meant."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from bot.reddit.links import is_link
from models.errors import InputError

Source = Path | str
STDIN = "-"
_SUFFIXES = {
    ".json", ".jsonl", ".ndjson", ".csv", ".tsv",
    ".zst", ".gz", ".bz2", ".xz", ".tar", ".tgz", ".tbz2", ".txz", ".zip",
}  # fmt: skip


def expand(sources: Sequence[Source]) -> list[Source]:
    """Each folder becomes its archives. Only standard input and links stay strings."""
    found: list[Source] = []
    for source in sources:
        if str(source) == STDIN or (isinstance(source, str) and is_link(source)):
            found.append(str(source))
            continue
        path = Path(source)
        try:
            path.stat()
            files = _archives_in(path, set()) if path.is_dir() else [path]
        except FileNotFoundError as error:
            raise InputError(f"{path}: no such file or folder") from error
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from error
        if not files:
            raise InputError(f"{path} holds no archive")
        found += files
    return list(dict.fromkeys(found))


def belongs(name: PurePath, start: bytes) -> bool:
    """Whether a file in a folder is an archive. Unpacked dumps have no suffix."""
    return not any(map(_hidden, name.parts)) and (
        name.suffix.lower() in _SUFFIXES or start.startswith(b'{"')
    )


def _hidden(name: str) -> bool:
    return name.startswith(".") and name != ".."


def _archives_in(folder: Path, seen: set[Path]) -> list[Path]:
    if folder.resolve() in seen:  # through a link
        return []
    seen.add(folder.resolve())
    found = []
    for path in sorted(folder.iterdir()):
        if _hidden(path.name):
            continue
        if path.is_dir():
            found += _archives_in(path, seen)
        elif path.suffix.lower() in _SUFFIXES:
            found.append(path)
        elif path.is_file():
            with path.open("rb") as file:
                found += [path] * belongs(PurePath(path.name), file.read(2))
    return found
