"""Teach the screen to copy the exported encoder, and to know when it cannot."""

import random
import shutil
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from models.serving.networks import SCREEN, Encoder, Tokens
from models.training.default.passage_attention import TURNS
from models.training.export import export_screen
from models.training.loop import Course, fit
from models.training.recipe import ScreenRecipe
from models.training.screen.network import Screen

_BATCH = 64
_FEWEST_STEPS = 600  # so a small set is gone over more often
_EASY = -4.5  # an attack logit below this is plainly harmless


def train_screen(
    folder: Path,
    bodies: Sequence[str],
    vectors: Tensor,
    recipe: ScreenRecipe,
    seed: int,
) -> None:
    """Add a screen to a folder that holds an exported encoder."""
    encoder, work = Encoder(folder), folder / "screening"
    if not (folder / SCREEN).exists() or work.exists():
        work.mkdir(exist_ok=True)
        passages = sorted({tuple(one.ids) for body in bodies for one in encoder.split(body)})
        answers = _answers(encoder, passages, work / "answers.safetensors")
        torch.manual_seed(seed)
        screen = Screen(vectors)
        fit(Copying(screen, passages, answers, recipe, seed), work)
        screen.fold()
        export_screen(screen, folder / SCREEN)
        shutil.rmtree(work)


def _answers(encoder: Encoder, passages: Sequence[Tokens], kept: Path) -> Tensor:
    """Ask the encoder for each passage's attack logit, friction, tone and heat."""

    def ask(tokens: Tokens) -> np.ndarray:
        logits = encoder(tokens)
        return np.hstack([logits.attack, logits.friction, logits.tone, logits.heat])

    if not kept.exists():
        with ThreadPoolExecutor(torch.get_num_threads()) as threads:
            found = threads.map(ask, passages)
            rows = list(track(found, "Screen", len(passages), console=Console(stderr=True)))
        save_file(
            {"answers": torch.tensor(np.array(rows))}, partial := kept.with_suffix(".partial")
        )
        partial.replace(kept)
    return load_file(kept)["answers"]


class Copying(Course):
    def __init__(
        self,
        screen: Screen,
        passages: Sequence[Tokens],
        answers: Tensor,
        recipe: ScreenRecipe,
        seed: int,
    ) -> None:
        self._passages, self._answers, self._recipe = passages, answers, recipe
        self._easy = (answers[:, 0] < _EASY).tolist()
        steps = len(self.batches(0, set(), random.Random(0)))
        epochs = max(recipe.epochs, ceil(_FEWEST_STEPS / max(steps, 1)))
        super().__init__(screen, f"{recipe}, {seed}, {len(passages)} passages", seed, epochs)

    def groups(self) -> list[dict[str, Any]]:
        rate = self._recipe.learning_rate
        return [{"params": self.network.parameters(), "lr": rate, "weight_decay": 0.05}]

    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]:
        alike = defaultdict(list)
        for number in rng.sample(range(len(self._passages)), len(self._passages)):
            if not self._easy[number] or rng.random() < self._recipe.easy_share:
                alike[len(self._passages[number])].append(number)
        found = [
            one[at : at + _BATCH] for one in alike.values() for at in range(0, len(one), _BATCH)
        ]
        return rng.sample(found, len(found))

    def loss(self, numbers: list[int]) -> Tensor:
        recipe = self._recipe
        doubt, *outputs = self.network(torch.tensor([self._passages[n] for n in numbers]))
        attack, friction, tone, heat = torch.split(self._answers[numbers], [1, 1, TURNS, TURNS], 1)
        suspect = torch.maximum(attack - recipe.suspect_logit, friction - recipe.heated_logit)
        total: Tensor = (
            2 * functional.binary_cross_entropy_with_logits(doubt, suspect[:, 0].sigmoid())
            + 0.15 * functional.smooth_l1_loss(outputs[0], attack[:, 0])
            + 0.15 * functional.smooth_l1_loss(outputs[1], friction[:, 0])
            + functional.smooth_l1_loss(outputs[2], tone)
            + functional.smooth_l1_loss(outputs[3], heat)
        )
        return total * len(numbers) / _BATCH
