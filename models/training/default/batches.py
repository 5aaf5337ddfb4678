"""Turn texts into token ids and targets, in batches."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import nan

import torch
from torch import Tensor

from models.data.marks import FRICTION, RUDE, Text
from models.serving.shaping import Shaping
from models.text.passages import Passage, Splitter
from models.typology import ATTACK_TYPES, TRIGGER_TYPES

UNKNOWN = -1


@dataclass(frozen=True)
class Line:
    """A passage with its labels. A missing target is NaN, a missing level UNKNOWN."""

    ids: list[int]
    token_levels: list[int]
    level: int
    target: float
    grave: float
    attack_types: list[float]
    trigger_types: list[float]


@dataclass(frozen=True)
class Bag:
    """Passages that go through the network together: all of an attack, or else just one."""

    lines: list[Line]
    target: float  # of the pooled score
    weight: float
    share: float  # of the epochs that it takes part in

    @property
    def harmless(self) -> bool:
        return all(line.target == 0 for line in self.lines) and self.target != 1


@dataclass(frozen=True)
class Batch:
    """The tensors have a row for each passage, and the last three a row for each bag."""

    tokens: Tensor
    lengths: list[int]
    token_levels: Tensor
    levels: Tensor
    targets: Tensor
    graves: Tensor
    attack_types: Tensor
    trigger_types: Tensor
    bag: Tensor
    bag_targets: Tensor
    bag_weights: Tensor
    bag_dilutions: Tensor


def encode(text: Text, split: Splitter) -> list[Bag]:
    lines = [_line(passage, text) for passage in split(text.body)]
    if text.attack and lines:
        return [Bag(lines, 1.0, text.weight, text.share)]
    return [Bag([line], nan, text.weight, text.share) for line in lines]


def _line(passage: Passage, text: Text) -> Line:
    starts = [-1] * len(passage.ids)
    if text.marks:
        starts = [passage.words.starts[at[0]] if at else -1 for at in passage.token_ranges()]
    marks = [m for m in text.marks or () if any(m.start <= start < m.end for start in starts)]
    token_levels = [
        max((m.level for m in marks if m.start <= start < m.end), default=0) for start in starts
    ]
    level = max(token_levels)
    target = text.targets[level]
    if text.marks is None:
        level, target = UNKNOWN, 0.0 if text.attack is False else nan
    return Line(
        passage.ids,
        token_levels,
        level,
        target,
        max((float(m.grave) for m in marks if m.grave is not None), default=nan),
        _shares(list(ATTACK_TYPES), [m.types for m in marks if m.level >= RUDE]),
        _shares(list(TRIGGER_TYPES), [m.types for m in marks if m.level == FRICTION]),
    )


def _shares(names: list[str], labelled: list[tuple[str, ...]]) -> list[float]:
    """Share a passage out among the types of its marks. A mark's first type counts most."""
    votes = [0.0] * len(names)
    for types in labelled:
        for rank, name in enumerate(types, 1):
            if name in names:
                votes[names.index(name)] += 1 / rank
    total = sum(votes) or 1
    return [vote / total for vote in votes]


def batched(
    bags: list[Bag], among: list[int], passages: int, rng: random.Random
) -> Iterator[list[int]]:
    """Make one shuffled pass over the bags numbered `among`, about `passages` at a time."""
    numbers: list[int] = []
    size = 0
    for number in rng.sample(among, len(among)):
        numbers.append(number)
        size += len(bags[number].lines)
        if size >= passages:
            yield numbers
            numbers, size = [], 0
    if numbers:
        yield numbers


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[0] * (width - len(row))] for row in rows], device=device)


def collate(bags: list[Bag], shaping: Shaping, device: torch.device) -> Batch:
    numbered = [(number, line) for number, bag in enumerate(bags) for line in bag.lines]
    lines = [line for _, line in numbered]

    def tensor(values: Sequence[object]) -> Tensor:
        return torch.tensor(values, device=device)

    return Batch(
        tokens=pad([line.ids for line in lines], device),
        lengths=[len(line.ids) for line in lines],
        token_levels=pad([line.token_levels for line in lines], device),
        levels=tensor([line.level for line in lines]),
        targets=tensor([line.target for line in lines]),
        graves=tensor([line.grave for line in lines]),
        attack_types=tensor([line.attack_types for line in lines]),
        trigger_types=tensor([line.trigger_types for line in lines]),
        bag=tensor([number for number, _ in numbered]),
        bag_targets=tensor([bag.target for bag in bags]),
        bag_weights=tensor([bag.weight for bag in bags]),
        bag_dilutions=tensor(
            [float(shaping.diluted(sum(len(one.ids) for one in bag.lines))) for bag in bags]
        ),
    )
