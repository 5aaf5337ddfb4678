"""The training loop of every network: seeded, with progress, and resumable."""

import random
import time
from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

from models.training import checkpoint
from models.training.checkpoint import Progress

ENCODER_DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_CHECKPOINT_SECONDS = 60
_WARM_UP = 0.05  # of the run
_console = Console(stderr=True)


def has_half_precision() -> bool:
    """Say whether the processor has bfloat16, which is far slower than float32 where it has not."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Course(ABC):
    """What a network is to learn. Its examples go by number, and a batch is a list of numbers."""

    def __init__(self, network: nn.Module, name: str, seed: int, epochs: int) -> None:
        """`name` tells these settings and this data from any others."""
        self.network, self.name, self.seed, self.epochs = network, name, seed, epochs

    @abstractmethod
    def groups(self) -> list[dict[str, Any]]:
        """Give AdamW's parameter groups, each with its highest learning rate."""

    @abstractmethod
    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]: ...

    @abstractmethod
    def loss(self, numbers: list[int]) -> Tensor: ...

    def hard_after(self, epochs: int, hard: set[int]) -> set[int]:
        """Name the examples that `batches` is to be told are hard from now on."""
        return hard


def fit(course: Course, folder: Path) -> None:
    """Train the course's network, and leave the last checkpoint in `folder`."""
    network = course.network.train()
    optimizer = torch.optim.AdamW(course.groups(), fused=True)
    rates = [group["lr"] for group in optimizer.param_groups]
    at = checkpoint.restore(folder, course.name, network, optimizer)
    started, saved_at = time.process_time() - at.seconds, time.monotonic()

    def save(epoch: int, steps: int, hard: set[int]) -> Progress:
        nonlocal saved_at
        now = Progress(course.name, epoch, steps, hard, time.process_time() - started)
        checkpoint.save(folder, now, network, optimizer)
        saved_at = time.monotonic()
        return now

    for epoch in range(at.epoch, course.epochs):
        # Everything random follows from the seed and the step, so resuming changes nothing.
        rng = random.Random(f"{course.seed} {epoch}")
        batches = course.batches(epoch, at.hard, rng)
        seeds = [rng.getrandbits(32) for _ in batches]
        title = f"Epoch {epoch + 1} of {course.epochs}"
        for step in track(range(at.steps, len(batches)), title, console=_console):
            torch.manual_seed(seeds[step])
            progress = (epoch + (step + 0.5) / len(batches)) / course.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            torch.autograd.backward(course.loss(batches[step]))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                save(epoch, step + 1, at.hard)
        at = save(epoch + 1, 0, course.hard_after(epoch + 1, at.hard))
    network.eval()


def by_length(
    among: Sequence[int], lengths: Sequence[int], size: int, rng: random.Random
) -> list[list[int]]:
    """Make shuffled batches of texts of like length, so that little is spent on padding."""
    order = sorted(among, key=lambda number: lengths[number] * rng.uniform(0.85, 1.15))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return rng.sample(batches, len(batches))


def of_like_length(
    these: list[int], among: list[int], lengths: Sequence[int], rng: random.Random
) -> list[int]:
    """Draw an example of like length for each of these, so that length alone tells nothing."""
    order = sorted(rng.sample(among, len(among)), key=lengths.__getitem__)
    reach = max(len(order) // 20, 5)
    places = (bisect(order, lengths[number], key=lengths.__getitem__) for number in these)
    return [rng.choice(order[max(at - reach, 0) : at + reach]) for at in places]
