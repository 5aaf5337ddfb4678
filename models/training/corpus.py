"""Read the r/changemyview data folder that docs/training.md describes."""

import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from models.errors import InputError
from models.folder import Card
from models.notices import BOTS, PLACEHOLDERS, reads_like_notice
from models.training.split import Part, fingerprint, part_of

T = TypeVar("T")
Group = Literal["attack", "heated", "calm", "ordinary", "bad_tone"]

ORDINARY = ("cmv-2020-scrape", "cmv-tan-sample", "cmv-pushshift-sample", "cmv-discourse-one-tree")
_NEEDED: tuple[Group, ...] = ("attack", "heated", "calm")
_QUOTE_TAG = re.compile(r"<quote>.*?</quote>", re.DOTALL)


class Row(msgspec.Struct, frozen=True):
    id: str
    link_id: str
    body: str = ""  # posts have none
    parent_id: str | None = None
    author: str | None = None
    distinguished: str | None = None
    violated_rule: int = 0


class _Chain(msgspec.Struct):
    context: tuple[str, str, str]
    outcome: Literal["attack", "delta"]


@dataclass(frozen=True)
class Exchange:
    """Three turns, oldest first, and whether an attack came next."""

    turns: tuple[Row, ...]
    attacked: bool
    top_level: bool

    @property
    def bodies(self) -> list[str]:
        return [turn.body for turn in self.turns]


@dataclass(frozen=True)
class Corpus:
    groups: dict[Group, list[Row]]
    exchanges: list[Exchange]
    ordinary_exchanges: list[Exchange]

    @property
    def harmless(self) -> list[Row]:
        """What false reports are counted on."""
        return self.groups["ordinary"] + self.groups["calm"]

    def lacks(self) -> str | None:
        """A kind of example that there are fewer than two of."""
        outcomes = [one.attacked for one in self.exchanges]
        counts = {f"{group} comments": len(self.groups[group]) for group in _NEEDED} | {
            "exchanges that end in an attack": outcomes.count(True),
            "exchanges that end in a delta": outcomes.count(False),
        }
        return next((kind for kind, count in counts.items() if count < 2), None)

    def only(self, *parts: Part) -> "Corpus":
        return self._where(lambda link_id: part_of(link_id) in parts)

    def unseen(self, card: Card) -> "Corpus":
        """Without the submissions that this model was trained on."""
        trained_on = set(card.trained_on)
        return self._where(lambda link_id: fingerprint(link_id) not in trained_on)

    def training_submissions(self) -> set[str]:
        """Ordinary traffic is trained on only where it has exchanges. The rest sets thresholds."""
        training = self.only("train")
        rows = [
            row for group, rows in training.groups.items() if group != "ordinary" for row in rows
        ]
        return {row.link_id for row in rows + [one.turns[0] for one in training.ordinary_exchanges]}

    def _where(self, keep: Callable[[str], bool]) -> "Corpus":
        return Corpus(
            {
                group: [row for row in rows if keep(row.link_id)]
                for group, rows in self.groups.items()
            },
            [one for one in self.exchanges if keep(one.turns[0].link_id)],
            [one for one in self.ordinary_exchanges if keep(one.turns[0].link_id)],
        )


def read_rows(path: Path, row: type[T]) -> list[T]:
    try:
        with gzip.open(path) as file:
            return msgspec.json.Decoder(row).decode_lines(file.read())
    except (OSError, EOFError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def load_corpus(folder: Path) -> Corpus:
    threads = _comments(folder / "cmv-threads.jsonl.gz")
    chains = read_rows(folder / "cmv-chains.jsonl.gz", _Chain)
    ordinary = {
        name: row
        for source in ORDINARY
        for name, row in _comments(folder / "extra" / f"{source}.jsonl.gz").items()
    }
    bad_tone = _comments(folder / "extra" / "cmv-discourse-bad-tone.jsonl.gz")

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
        "bad_tone": [
            row
            for name, row in bad_tone.items()
            if row.link_id not in ordinary_links and name not in threads
        ],
    }
    # The bot scores only exchanges of three comments, so those that open with the post go.
    exchanges = [
        _exchange([threads[name] for name in chain.context], chain.outcome == "attack")
        for chain in chains
        if all(name in threads for name in chain.context)
    ]
    return Corpus(groups, exchanges, _two_person_exchanges(ordinary))


def _comments(path: Path) -> dict[str, Row]:
    """The comments that the bot would score, by fullname, with tagged quotations blanked out."""
    return {
        f"t1_{row.id}": msgspec.structs.replace(row, body=_QUOTE_TAG.sub(_blank, row.body))
        for row in read_rows(path, Row)
        if row.body
        and row.body not in PLACEHOLDERS
        and not (row.distinguished or reads_like_notice(row.body))
        and (row.author or "").lower() not in BOTS
    }


def _blank(quotation: re.Match[str]) -> str:
    """A Markdown quote of the same length, so that labelled offsets still hold."""
    return "\n\n>".ljust(len(quotation[0]) - 2, "x") + "\n\n"


def _exchange(turns: list[Row], attacked: bool) -> Exchange:
    return Exchange(tuple(turns), attacked, (turns[0].parent_id or "").startswith("t3_"))


def _two_person_exchanges(comments: dict[str, Row]) -> list[Exchange]:
    return [
        _exchange([first, second, third], attacked=False)
        for third in comments.values()
        if (second := comments.get(third.parent_id or ""))
        and (first := comments.get(second.parent_id or ""))
        and first.author == third.author != second.author
    ]
