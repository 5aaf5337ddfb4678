"""Model-labelled spans, kept in labels/ by comment id and offsets, and model-written cases."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

FRICTION, RUDE, ATTACK = 1, 2, 3
Mood = Literal["friendly", "disagreement", "quarrel"]
_HERE = Path(__file__).parent
_MARKED = re.compile(r"\[\[(.*?)\]\]")


class Mark(msgspec.Struct, frozen=True):
    start: int
    end: int
    level: int
    types: tuple[str, ...]  # trigger types at level 1, attack types above
    grave: bool | None = None  # None where nobody was asked


def highest_level(marks: Iterable[Mark]) -> int:
    """Give the level of a comment with these marks, which is 0 without any."""
    return max((mark.level for mark in marks), default=0)


@dataclass(frozen=True)
class Text:
    body: str
    attack: bool | None = None  # the label of the whole, if it has one
    marks: tuple[Mark, ...] | None = None  # None when nobody marked its spans
    targets: tuple[float, ...] = (0.0, 0.05, 0.65, 1.0)  # the attack score wanted at levels 0 to 3
    weight: float = 1.0
    share: float = 1.0  # of the epochs that it takes part in


class Marked(msgspec.Struct, frozen=True):
    """A comment that the labeller read. No spans means that it found nothing."""

    id: str
    spans: tuple[Mark, ...]
    drawn: bool = False  # at random, from the comments that no detector had picked

    @property
    def level(self) -> int:
        return highest_level(self.spans)


def load_labels(pattern: str = "*") -> dict[str, Marked]:
    """Read the files of labels/ whose names match."""
    decoder = msgspec.json.Decoder(Marked)
    return {
        comment.id: comment
        for path in sorted(_HERE.glob(f"labels/{pattern}.jsonl"))
        for comment in decoder.decode_lines(path.read_bytes())
    }


def load_marks() -> dict[str, tuple[Mark, ...]]:
    return {name: comment.spans for name, comment in load_labels().items()}


def load_moods() -> dict[str, Mood]:
    """Read how two people stand after an exchange, by the id of its newest turn."""
    lines = (_HERE / "labels" / "exchanges.tsv").read_text(encoding="utf-8").splitlines()
    return msgspec.convert(dict(line.split("\t") for line in lines), dict[str, Mood])


def load_pairs(pattern: str = "*") -> list[tuple[str, tuple[Mark, ...], str]]:
    """Read each attack, its marks, and its harmless twin in much the same words."""
    pairs = []
    for path in sorted(_HERE.glob(f"cases/{pattern}.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            types, marked, twin = line.split("\t")
            names = [name.strip() for name in types.split(",")]
            kinds = tuple(name for name in names if name != "grave")
            grave = "grave" in names or (None if "vulgar_insult" in names else False)
            marks = tuple(
                Mark(match.start() - 4 * at, match.end() - 4 * (at + 1), ATTACK, kinds, grave)
                for at, match in enumerate(_MARKED.finditer(marked))
            )
            pairs.append((_MARKED.sub(r"\1", marked), marks, twin))
    return pairs


def load_harmless() -> list[str]:
    """Read the model-written comments that only look like attacks."""
    return (_HERE / "cases" / "harmless.txt").read_text(encoding="utf-8").splitlines()
