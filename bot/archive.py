"""Read archived comments: JSON Lines, plain or gzipped, in files or folders."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from bot.comment import Comment, Fields
from models.errors import InputError

DEMO = Path(__file__).with_name("demo.jsonl")
LONGEST_LINE = 4_000_000  # bytes
_SUFFIXES = {".jsonl", ".ndjson", ".json", ".gz"}
_DECODER = msgspec.json.Decoder(Fields, strict=False)


def archive_files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        found = [path]
        if path.is_dir():
            found = sorted(
                file
                for file in path.rglob("[!.]*")
                if file.suffix.lower() in _SUFFIXES and file.is_file()
            )
        if not found:
            raise InputError(f"{path} holds no archive ({', '.join(sorted(_SUFFIXES))})")
        files += found
    return files


def read_archive(path: Path, complain: Callable[[str], None]) -> Iterator[Comment]:
    """The comments that can be read. Posts are passed over, and all else is complained of."""
    number, empty = 0, True
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE), b""), 1):
                if len(line) == LONGEST_LINE:
                    complain(
                        f"{path}:{number}: line over {LONGEST_LINE:,} bytes; the rest is not read"
                    )
                    return
                if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    complain(f"{path} is UTF-16: save it as UTF-8")
                    return
                if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
                    continue
                if empty and line.startswith(b"["):
                    complain(f"{path} is a JSON array: convert it to JSON Lines (jq -c '.[]')")
                    return
                empty = False
                try:
                    fields = _DECODER.decode(line)
                except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                    complain(f"{path}:{number}: {error}")
                    continue
                if fields.body is not None:
                    yield fields.comment()
                elif fields.title is None:
                    complain(f"{path}:{number}: no `body`")
        if empty:
            complain(f"{path} is empty")
    except (OSError, EOFError, zlib.error) as error:
        complain(f"{path}: unreadable after line {number}: {error}")
