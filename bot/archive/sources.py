"""Find the files that a user meant."""

from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

from bot.archive.forms import SUFFIXES, forms_called
from bot.archive.hints import DateOrder, Hints, parse_hints
from bot.reddit.links import is_link
from models.errors import InputError

STDIN = "-"
_SUFFIXES = SUFFIXES | {".zst", ".gz", ".bz2", ".xz", ".tar", ".tgz", ".tbz2", ".txz", ".zip"}


class Hinted(NamedTuple):
    """A file, folder or link as it was typed, with what the user said of its contents."""

    place: Path | str
    hints: Hints = Hints()


class File(Hinted):
    """One file that exists. Only standard input and links have a string for their place."""


Source = Path | str | Hinted


def hinted(
    typed: list[str] | None, columns: list[str] | None, format: str | None, dates: DateOrder | None
) -> list[Hinted]:
    """Join the archives on a command line with the options that describe them."""
    hints = parse_hints(columns, format, dates)
    if not typed and hints != Hints():
        raise InputError("--column, --format and --dates describe an archive: name one")
    return [Hinted(place, hints) for place in typed or ()]


def expand(sources: Iterable[Source]) -> list[File]:
    """Put each folder's archives in its place, and refuse what is not there."""
    found: list[File] = []
    for source in sources:
        place, hints = source if isinstance(source, Hinted) else Hinted(source)
        forms_called(hints.format)
        found += [File(one, hints) for one in _places(place)]
    return list(dict.fromkeys(found))


def _places(place: Path | str) -> list[Path] | list[str]:
    if str(place) == STDIN or (isinstance(place, str) and is_link(place)):
        return [str(place)]
    path = Path(place)
    try:
        path.stat()
        files = _archives_in(path, set()) if path.is_dir() else [path]
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file or folder") from error
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    if not files:
        raise InputError(f"{path} holds no archive")
    return files


def belongs(name: PurePath, start: bytes) -> bool:
    """Say whether a file in a folder is an archive. Unpacked dumps have no suffix."""
    return not any(map(_hidden, name.parts)) and (
        name.suffix.lower() in _SUFFIXES or start.startswith(b'{"')
    )


def _hidden(name: str) -> bool:
    """Excel keeps a lock file, such as ~$a.xlsx, beside a workbook that is open."""
    return name.startswith((".", "~$")) and name != ".."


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
