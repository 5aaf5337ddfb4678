"""Start a data folder from the exchanges that Habernal et al. (2018) published."""

import gzip
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from models.data.corpus import CHAINS, THREADS
from models.errors import InputError

_EXCHANGE = re.compile(r"\d+_(ah|delta)_t\d_\w+\.json")
_TURNS = 3


class _Turn(msgspec.Struct, omit_defaults=True):
    name: str
    id: str
    link_id: str | None = None  # a post has none
    parent_id: str | None = None
    author_name: str | None = None
    body: str = ""
    violated_rule: int = 0


def prepare(source: Path, out: Path) -> tuple[int, int]:
    """Write the threads and the chains, and say how many of each there are."""
    if taken := [name for name in (THREADS, CHAINS) if (out / name).exists()]:
        raise InputError(f"{out / taken[0]} already exists: name a new folder")
    threads: dict[str, dict[str, object]] = {}
    chains = []
    for name, outcome, content in sorted(_exchanges(source)):
        try:
            turns = msgspec.json.Decoder(_Turn).decode_lines(content)
        except msgspec.DecodeError as error:
            raise InputError(f"{source}: {name}: {error}") from error
        link = next((turn.link_id for turn in turns if turn.link_id), None)
        if len(turns) < _TURNS or not link:
            raise InputError(f"{source}: {name} does not hold three turns of a submission")
        context = [turn.name for turn in turns[:_TURNS]]
        chains.append({"context": context, "outcome": "attack" if outcome == "ah" else "delta"})
        for turn in turns:
            body = turn.body if turn.name.startswith("t1_") else ""  # No model reads a post.
            known = {"link_id": link, "author": turn.author_name, "body": body}
            threads[turn.name] = msgspec.to_builtins(turn) | known
    if not chains:
        raise InputError(f"{source} holds no file with a name like 0_ah_t1_abc123.json")
    try:
        out.mkdir(parents=True, exist_ok=True)
        for file, rows in ((THREADS, list(threads.values())), (CHAINS, chains)):
            lines = msgspec.json.Encoder().encode_lines(rows)
            (out / file).write_bytes(gzip.compress(lines, mtime=0))
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from error
    return len(threads), len(chains)


def _exchanges(source: Path) -> Iterator[tuple[str, str, bytes]]:
    """Give each exchange's file name, outcome and content, from the tar file or its folder."""
    try:
        if source.is_dir():
            for path in source.rglob("*.json"):
                if match := _EXCHANGE.fullmatch(path.name):
                    yield path.name, match[1], path.read_bytes()
            return
        with tarfile.open(source) as packed:
            for member in packed:
                match = _EXCHANGE.fullmatch(Path(member.name).name)
                if match and (file := packed.extractfile(member)):
                    yield match[0], match[1], file.read()
    except (OSError, EOFError, tarfile.TarError) as error:
        cause = getattr(error, "strerror", None) or "it is cut, or is no tar file"
        raise InputError(f"cannot read {source}: {cause}") from error
