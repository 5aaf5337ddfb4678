"""Tune the encoder on the labelled passages."""

import random
from typing import Any

import torch
from torch import Tensor

from models.serving.shaping import Shaping
from models.training import encoders
from models.training.default.batches import Bag, batched, collate
from models.training.default.losses import loss
from models.training.default.passage_attention import PassageAttention
from models.training.default.reading import features, read
from models.training.loop import ENCODER_DEVICE, Course
from models.training.recipe import Recipe


class Passages(Course):
    """Most harmless passages teach nothing, so an epoch takes the hard ones and a sample."""

    network: PassageAttention

    def __init__(
        self, network: PassageAttention, bags: list[Bag], recipe: Recipe, mask_id: int
    ) -> None:
        name = f"{recipe} on {len(bags)} examples"
        super().__init__(network.to(ENCODER_DEVICE), name, recipe.seed, recipe.epochs)
        self._bags, self._recipe, self._mask_id = bags, recipe, mask_id
        self._shaping = Shaping(dilution=recipe.dilution)
        self._harmless = {number for number, bag in enumerate(bags) if bag.harmless}

    def groups(self) -> list[dict[str, Any]]:
        recipe = self._recipe
        return encoders.tuned(self.network, recipe.learning_rate, recipe.head_learning_rate)

    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]:
        easy_share = self._recipe.easy_share * (1 if epoch else 3)
        chosen = [
            number
            for number, bag in enumerate(self._bags)
            if rng.random() < bag.share
            if rng.random() < easy_share or number in hard or number not in self._harmless
        ]
        return list(batched(self._bags, chosen, self._recipe.batch_passages, rng))

    def loss(self, numbers: list[int]) -> Tensor:
        batch = collate([self._bags[number] for number in numbers], self._shaping, ENCODER_DEVICE)
        dropped = torch.rand(batch.tokens.shape, device=ENCODER_DEVICE) < self._recipe.word_dropout
        tokens = batch.tokens.masked_fill(dropped, self._mask_id)
        return loss(read(self.network, tokens, batch.lengths), batch, self._recipe)

    def hard_after(self, epochs: int, hard: set[int]) -> set[int]:
        if epochs not in self._recipe.mining_epochs or epochs == self.epochs:
            return hard
        among = sorted(hard or self._harmless)
        logits = features(self.network, [self._bags[number].lines[0].ids for number in among])
        scored = zip(among, logits[:, 0].tolist(), strict=True)
        return {number for number, logit in scored if logit > self._recipe.hard_logit}
