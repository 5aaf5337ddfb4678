"""Read the r/changemyview data folder that docs/models/training.md describes."""

import gzip
import re
import zlib
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from models.data.corpus import CHAINS, THREADS, Corpus, Exchange, Group, Row, Title, extra_in
from models.errors import InputError
from models.text.notices import reads_like_notice
from models.text.readable import unreadable

T = TypeVar("T")
ORDINARY = (
    "cmv-2020-scrape", "cmv-tan-sample", "cmv-pushshift-sample", "cmv-discourse-one-tree",
    "cmv-trees", "cmv-2026",
)  # fmt: skip
ADVICE = "reddit-college-2020s"
LICENCES = {  # of the further sets that this module reads and a model is trained on
    "cmv-discourse-bad-tone": "MIT for its repository; none stated for the tags",
    **dict.fromkeys(("cmv-tan-sample", "cmv-pushshift-sample", "cmv-trees", ADVICE), "none stated"),
}
_TITLES = ("cmv-titles-rated.jsonl.gz", "cmv-titles.jsonl.gz")
_QUOTE_TAG = re.compile(r"<quote>.*?</quote>", re.DOTALL)


class _Chain(msgspec.Struct):
    context: tuple[str, str, str]
    outcome: Literal["attack", "delta"]


def read_rows(path: Path, row: type[T]) -> list[T]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            lines = file.read().splitlines()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    decoder, rows = msgspec.json.Decoder(row, strict=False), []
    for number, line in enumerate(lines, 1):
        try:
            if text := line.decode("utf-8-sig").strip():
                rows.append(decoder.decode(text))
        except (UnicodeDecodeError, msgspec.DecodeError) as error:
            raise InputError(f"{path}:{number}: {error}") from error
    return rows


def read_extra(extra: Path | None, name: str, row: type[T]) -> list[T]:
    """Read one of the further sets. Each may be left out."""
    path = extra and extra / f"{name}.jsonl.gz"
    return read_rows(path, row) if path and path.exists() else []


def load_corpus(folder: Path) -> Corpus:
    threads = _comments(read_rows(folder / THREADS, Row))
    chains = read_rows(folder / CHAINS, _Chain)
    extra = extra_in(folder)
    ordinary = {
        name: row
        for source in ORDINARY
        for name, row in _comments(read_extra(extra, source, Row)).items()
    }
    advice = _comments(read_extra(extra, ADVICE, Row))
    bad_tone = _comments(read_extra(extra, "cmv-discourse-bad-tone", Row))

    def standing(outcome: str) -> list[Row]:
        names = {name for chain in chains if chain.outcome == outcome for name in chain.context}
        return [row for name, row in threads.items() if name in names and row.violated_rule != 2]

    # One thread is in both sets. It counts as ordinary traffic alone.
    ordinary_links = {row.link_id for row in ordinary.values()}
    groups: dict[Group, list[Row]] = {
        "attack": [row for row in threads.values() if row.violated_rule == 2],
        "heated": standing("attack"),
        "calm": standing("delta"),
        "ordinary": list(ordinary.values()),
        "advice": list(advice.values()),
        "bad_tone": [
            row
            for name, row in bad_tone.items()
            if row.link_id not in ordinary_links and name not in threads
        ],
    }
    # The bot scores only exchanges of three comments, so those that open with the post go.
    exchanges = [
        Exchange.of([threads[name] for name in chain.context], chain.outcome == "attack")
        for chain in chains
        if all(name in threads for name in chain.context)
    ]
    files = [folder / name for name in _TITLES if (folder / name).exists()]
    titles = [one for file in files for one in read_rows(file, Title)]
    return Corpus(
        folder,
        groups,
        exchanges,
        _two_person_exchanges(ordinary),
        titles,
        advice_exchanges=_two_person_exchanges(advice),
    )


def _comments(rows: list[Row]) -> dict[str, Row]:
    """Keep the comments that the bot would score, by fullname, and blank tagged quotations."""
    return {
        f"t1_{row.id}": msgspec.structs.replace(row, body=_QUOTE_TAG.sub(_blank, row.body))
        for row in rows
        if row.body
        if not (row.author or "").endswith("_bot")  # as the further sets mark a bot's hashed name
        if not unreadable(
            row.body, row.author, notice=bool(row.distinguished) or reads_like_notice(row.body)
        )
    }


def _blank(quotation: re.Match[str]) -> str:
    """Make a Markdown quote of the same length, so that labelled offsets still hold."""
    return "\n\n>".ljust(len(quotation[0]) - 2, "x") + "\n\n"


def _two_person_exchanges(comments: dict[str, Row]) -> list[Exchange]:
    return [
        Exchange.of([first, second, third], attacked=False)
        for third in comments.values()
        if (second := comments.get(third.parent_id or ""))
        and (first := comments.get(second.parent_id or ""))
        and first.author == third.author != second.author
    ]
