"""Comments as the encoder sees them, so that an adapter can be tried without reading them again."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

from models.serving.highlight import Floats
from models.serving.networks import Networks
from models.serving.scorer import context


class Encoded(NamedTuple):
    """One row a passage."""

    logits: Floats  # with what the comment as a whole adds
    features: Floats

    def logit(self, adapter: Floats) -> float:
        """The comment's attack logit, as `Scorer` gives it."""
        return float(np.logaddexp.reduce(self.logits + self.features @ adapter))

    def attended(self, adapter: Floats) -> Floats:
        """Its features under the attention: how that logit moves with the adapter."""
        weights = np.exp(self.logits + self.features @ adapter - self.logit(adapter))
        return weights @ self.features


def encode(networks: Networks, bodies: Sequence[str], title: str) -> list[Encoded]:
    """Each must hold some words of its author's."""

    def one(body: str) -> Encoded:
        passages = [passage.tokens.ids for passage in networks.split(body)]
        logits, features = zip(*map(networks.encode, passages), strict=True)
        attacks = np.array([each.attack for each in logits])
        cues = [networks.screen(tokens)[1] for tokens in passages]
        return Encoded(attacks + context(sum(map(len, passages)), cues), np.array(features))

    console = Console(stderr=True)
    threads = ThreadPoolExecutor(os.cpu_count())
    try:
        found = threads.map(one, bodies)
        hidden = not console.is_terminal
        return list(track(found, title, len(bodies), console=console, disable=hidden))
    finally:
        threads.shutdown(cancel_futures=True)
