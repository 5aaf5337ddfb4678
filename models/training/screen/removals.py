"""Teach the second opinion what moderators remove. The screen's word vectors stay as they are."""

import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from models.data.corpus import Corpus
from models.data.marks import load_pairs
from models.text.passages import Splitter
from models.training.default.batches import pad
from models.training.loop import Course, by_length, of_like_length
from models.training.screen.network import Screen

_BATCH = 32
_MOST_AROUND = 3  # calm passages beside a model-written text
_WORD_DROPOUT, _CUE_DROPOUT = 0.2, 0.5


class Removals(Course):
    """An epoch has every attack, as many calm comments, and half as many model-written pairs."""

    def __init__(
        self, screen: Screen, training: Corpus, split: Splitter, seed: int, epochs: int
    ) -> None:
        def read(bodies: Sequence[str]) -> list[list[list[int]]]:
            return [[passage.ids for passage in split(body)] for body in bodies]

        attacks, calm = (
            list(filter(None, read([row.body for row in training.groups[group]])))
            for group in ("attack", "calm")
        )
        self._attacks = list(range(len(attacks)))
        self._calm = list(range(len(attacks), len(attacks) + len(calm)))
        self._examples = [(one, 1.0) for one in attacks] + [(one, 0.0) for one in calm]
        self._pairs = []
        rng = random.Random(seed)
        for attack, _, twin in load_pairs():
            around = rng.choice(calm)[: rng.randint(0, _MOST_AROUND)]
            if all(both := read([attack, twin])):
                self._pairs.append(len(self._examples))
                self._examples += [(both[0] + around, 1.0), (both[1] + around, 0.0)]
        self._lengths = [sum(map(len, passages)) for passages, _ in self._examples]
        self._vectors = screen.vectors
        name = f"second opinion, seed {seed}, {len(self._examples)} comments"
        super().__init__(screen.opinion, name, seed, epochs)

    def groups(self) -> list[dict[str, Any]]:
        return [{"params": self.network.parameters(), "lr": 3e-3}]

    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]:
        pairs = rng.choices(self._pairs, k=len(self._attacks) // 2)
        chosen = self._attacks + of_like_length(self._attacks, self._calm, self._lengths, rng)
        chosen += pairs + [number + 1 for number in pairs]
        return by_length(chosen, self._lengths, _BATCH, rng)

    def loss(self, numbers: list[int]) -> Tensor:
        comments, removed = zip(*(self._examples[number] for number in numbers), strict=True)
        tokens = pad([ids for passages in comments for ids in passages], self._vectors.device)
        kept = functional.dropout((tokens > 0).float(), _WORD_DROPOUT)
        cues = self.network(self._vectors[tokens] * kept[..., None], tokens > 0)
        strongest = torch.stack([one.amax(0) for one in cues.split(list(map(len, comments)))])
        sums = functional.dropout(strongest, _CUE_DROPOUT).sum(2)
        logits = sums[:, 0] - sums[:, 1]
        return functional.binary_cross_entropy_with_logits(logits, torch.tensor(removed))
