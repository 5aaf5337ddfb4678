"""Teach the screen to copy the exported encoder, and to know when it cannot."""

import random
import shutil
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor
from torch.nn import functional

from models.data.corpus import Corpus
from models.serving.networks import SCREEN, Encoder, Logits
from models.training.default.removals import Removals
from models.training.default.screen import SUSPECT, Screen
from models.training.export import export_screen
from models.training.loop import Course, fit
from models.training.recipe import Recipe

_BATCH = 64
Taught = dict[tuple[int, ...], Logits]


def train_screen(
    folder: Path, bodies: Sequence[str], training: Corpus, vectors: Tensor, recipe: Recipe
) -> None:
    """Adds one, with its second opinion, to a folder that holds the exported encoder."""
    encoder = Encoder(folder)
    taught = teach(encoder, bodies)
    torch.manual_seed(recipe.seed)
    screen = Screen(vectors)
    seed, epochs = recipe.seed, 2 * recipe.epochs
    copying, removals = folder / "copying", folder / "removals"
    fit(Copying(screen, taught, seed, epochs), copying)
    screen.fold()
    fit(Removals(screen, training, encoder.split, seed, epochs), removals)
    export_screen(screen, folder / SCREEN)
    shutil.rmtree(copying)
    shutil.rmtree(removals)


def teach(encoder: Encoder, bodies: Sequence[str]) -> Taught:
    """What the encoder says of each passage."""
    passages = sorted({tuple(p.tokens.ids) for body in bodies for p in encoder.split(body)})
    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        found = (logits for logits, _ in threads.map(encoder.encode, passages))
        shown = track(found, "Screen", len(passages), console=Console(stderr=True))
        return dict(zip(passages, shown, strict=True))


class Copying(Course):
    def __init__(self, screen: Screen, taught: Taught, seed: int, epochs: int) -> None:
        super().__init__(screen, f"screen, seed {seed}, {len(taught)} passages", seed, epochs)
        self._passages, self._logits = list(taught), list(taught.values())

    def groups(self) -> list[dict[str, Any]]:
        return [{"params": self.network.parameters(), "lr": 4e-3, "weight_decay": 0.05}]

    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]:
        alike = defaultdict(list)
        for number in rng.sample(range(len(self._passages)), len(self._passages)):
            alike[len(self._passages[number])].append(number)
        batches = [
            one[at : at + _BATCH] for one in alike.values() for at in range(0, len(one), _BATCH)
        ]
        return rng.sample(batches, len(batches))

    def loss(self, numbers: list[int]) -> Tensor:
        doubt, _, *outputs = self.network(torch.tensor([self._passages[n] for n in numbers]))
        columns = zip(*(self._logits[number] for number in numbers), strict=True)
        wanted = [torch.from_numpy(np.array(column)) for column in columns]
        copied = doubt.new_zeros(())
        for name, output, target in zip(Logits._fields, outputs, wanted, strict=True):
            if name.endswith(("_words", "_types")):
                copied += 0.1 * functional.cross_entropy(output, target.softmax(1))
            elif name in ("tone", "heat"):
                copied += functional.mse_loss(output, target)
            else:
                copied += 0.15 * functional.smooth_l1_loss(output, target)
        suspect = (wanted[0] - SUSPECT - 1).sigmoid()
        total: Tensor = copied + functional.binary_cross_entropy_with_logits(doubt, suspect)
        return total * len(numbers) / _BATCH
