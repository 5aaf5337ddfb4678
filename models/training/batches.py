"""Turn examples into token ids and targets, and deal them out in batches."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
import torch
from torch import Tensor

from models.sentences import Sentence, Splitter
from models.training.examples import Example, Text
from models.training.marks import FRICTION, RUDE
from models.typology import ATTACK_TYPES, TRIGGER_TYPES

UNKNOWN = -1


@dataclass(frozen=True)
class Line:
    """A sentence with its labels."""

    ids: list[int]
    token_levels: list[int]
    level: int
    target: float
    attack_types: list[float]
    trigger_types: list[float]


@dataclass(frozen=True)
class Encoded:
    example: Example
    lines: list[list[Line]]  # of each text

    def __len__(self) -> int:
        return sum(map(len, self.lines))


@dataclass(frozen=True)
class Batch:
    """Sentences come shortest first. A missing target is NaN, a missing level UNKNOWN."""

    tokens: Tensor
    lengths: list[int]
    token_levels: Tensor
    levels: Tensor
    targets: Tensor
    attack_types: Tensor
    trigger_types: Tensor
    text: Tensor  # of each sentence
    text_targets: Tensor
    text_weights: Tensor
    turns: Tensor  # the three texts of each exchange
    attacked: Tensor


def encode(example: Example, split: Splitter) -> Encoded:
    lines = [[_line(sentence, text) for sentence in split(text.body)] for text in example.texts]
    return Encoded(example, lines)


def _line(sentence: Sentence, text: Text) -> Line:
    starts = [sentence.words.starts[at[0]] if at else -1 for at in sentence.token_ranges()]
    marks = [m for m in text.marks or () if any(m.start <= start < m.end for start in starts)]
    token_levels = [
        max((m.level for m in marks if m.start <= start < m.end), default=0) for start in starts
    ]
    level = max(token_levels)
    target = text.targets[level]
    if text.marks is None:
        level, target = UNKNOWN, 0.0 if text.attack == 0 else nan

    def shares(names: Sequence[str], kinds: list[tuple[str, ...]]) -> list[float]:
        votes = [
            sum(1 / (1 + kind.index(name)) for kind in kinds if name in kind) for name in names
        ]
        return [vote / (sum(votes) or 1) for vote in votes]

    return Line(
        sentence.tokens.ids,
        token_levels,
        level,
        target,
        shares(list(ATTACK_TYPES), [m.types for m in marks if m.level >= RUDE]),
        shares(list(TRIGGER_TYPES), [m.types for m in marks if m.level == FRICTION]),
    )


def deal(encoded: list[Encoded], sentences: int, rng: random.Random) -> Iterator[list[Encoded]]:
    """One shuffled pass, about `sentences` at a time."""
    hand: list[Encoded] = []
    size = 0
    for one in rng.sample(encoded, len(encoded)):
        hand.append(one)
        size += len(one)
        if size >= sentences:
            yield hand
            hand, size = [], 0
    if size:
        yield hand


def collate(hand: list[Encoded], device: torch.device) -> Batch:
    texts: list[Text] = []
    numbered: list[tuple[int, Line]] = []
    turns, attacked = [], []
    for one in hand:
        if one.example.attacked is not None:
            turns.append(list(range(len(texts), len(texts) + 3)))
            attacked.append(float(one.example.attacked))
        for text, own in zip(one.example.texts, one.lines, strict=True):
            numbered += [(len(texts), line) for line in own]
            texts.append(text)
    numbered.sort(key=lambda pair: len(pair[1].ids))
    lines = [line for _, line in numbered]
    lengths = [len(line.ids) for line in lines]

    def padded(rows: list[list[int]]) -> Tensor:
        table = np.zeros((len(rows), lengths[-1]), np.int64)
        for into, row in zip(table, rows, strict=True):
            into[: len(row)] = row
        return torch.from_numpy(table).to(device)

    def tensor(values: Sequence[object], dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.tensor(values, dtype=dtype, device=device)

    return Batch(
        tokens=padded([line.ids for line in lines]),
        lengths=lengths,
        token_levels=padded([line.token_levels for line in lines]),
        levels=tensor([line.level for line in lines], torch.long),
        targets=tensor([line.target for line in lines]),
        attack_types=tensor([line.attack_types for line in lines]),
        trigger_types=tensor([line.trigger_types for line in lines]),
        text=tensor([number for number, _ in numbered], torch.long),
        text_targets=tensor([nan if text.attack is None else text.attack for text in texts]),
        text_weights=tensor([text.weight for text in texts]),
        turns=tensor(turns, torch.long).reshape(-1, 3),
        attacked=tensor(attacked),
    )
