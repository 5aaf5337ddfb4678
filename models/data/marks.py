"""Model-labelled spans, kept in labels/ by comment id and offsets, and model-written cases."""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

FRICTION, RUDE, ATTACK = 1, 2, 3
_HERE = Path(__file__).parent
_MARKED = re.compile(r"\[\[(.*?)\]\]")


class Mark(msgspec.Struct, frozen=True):
    start: int
    end: int
    level: int
    types: tuple[str, ...]  # trigger types at level 1, attack types above


@dataclass(frozen=True)
class Text:
    body: str
    attack: bool | None = None  # the label of the whole, if it has one
    marks: tuple[Mark, ...] | None = None  # None when nobody marked its spans
    targets: tuple[float, ...] = (0.0, 0.05, 0.65, 1.0)  # the attack score wanted at levels 0 to 3
    weight: float = 1.0


class _Labelled(msgspec.Struct):
    id: str
    spans: tuple[Mark, ...]


def load_marks() -> dict[str, tuple[Mark, ...]]:
    """Every comment that was read. No marks means that nothing was found in it."""
    decoder = msgspec.json.Decoder(_Labelled)
    return {
        comment.id: comment.spans
        for path in sorted(_HERE.glob("labels/*.jsonl"))
        for comment in decoder.decode_lines(path.read_bytes())
    }


def load_pairs() -> list[tuple[str, tuple[Mark, ...], str]]:
    """An attack, its marks, and a harmless twin in much the same words."""
    pairs = []
    for path in sorted(_HERE.glob("cases/*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            types, marked, twin = line.split("\t")
            kinds = tuple(name.strip() for name in types.split(","))
            marks = tuple(
                Mark(match.start() - 4 * before, match.end() - 4 * (before + 1), ATTACK, kinds)
                for before, match in enumerate(_MARKED.finditer(marked))
            )
            pairs.append((_MARKED.sub(r"\1", marked), marks, twin))
    return pairs
