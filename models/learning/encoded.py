"""Comments as the encoder sees them, so that an adapter can be tried without reading them again."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from models.serving.adapter import Adapter
from models.serving.highlight import Floats, highlight
from models.serving.reader import Reader
from models.serving.workers import cores


class Encoded(NamedTuple):
    """A comment, with a row or an entry for each of its passages."""

    logits: Floats  # with what the comment as a whole adds
    features: Floats
    texts: list[str]
    doubts: NDArray[np.floating]  # the screen's
    quoted: str  # the words that the model attends to most

    def logit(self, adapter: Adapter) -> float:
        """Give the comment's attack logit, as `Reader` does."""
        return float(np.logaddexp.reduce(self._corrected(adapter)))

    def attention(self, adapter: Adapter) -> Floats:
        logits = self._corrected(adapter)
        return np.asarray(np.exp(logits - float(np.logaddexp.reduce(logits))))

    def attended(self, adapter: Adapter) -> Floats:
        """Pool its features by the attention, which is how the logit moves with the weights."""
        return self.attention(adapter) @ self.features

    def _corrected(self, adapter: Adapter) -> Floats:
        boosts = np.array(list(map(adapter.boost, self.texts)))
        return np.asarray(self.logits + self.features @ adapter.weights + boosts)


def encode(reader: Reader, bodies: Sequence[str], title: str) -> list[Encoded]:
    """Read comments, each of which must hold some words of its author's."""

    def one(body: str) -> Encoded:
        passages = reader.encoder.split(body)
        logits = [reader.encoder(passage.ids) for passage in passages]
        estimates, shift = reader.survey([passages])
        attacks = np.array([each.attack for each in logits])
        strongest = int(attacks.argmax())
        return Encoded(
            attacks + shift,
            np.array([each.features for each in logits]),
            [passage.text for passage in passages],
            estimates.doubt,
            highlight(passages[strongest], logits[strongest].attack_words, 1, ())[0].text,
        )

    console = Console(stderr=True)
    threads = ThreadPoolExecutor(cores())
    try:
        found = threads.map(one, bodies)
        hidden = not console.is_terminal
        return list(track(found, title, len(bodies), console=console, disable=hidden))
    finally:
        threads.shutdown(cancel_futures=True)
